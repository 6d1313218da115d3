std = "lua54"
max_line_length = 110
-- It replaces parts of the standard library.
files["engine/world/lua/prelude.lua"] = { globals = { "math", "pairs", "print", "string", "table", "xpcall" } }
-- Declarations alone, each note on one line as the language server needs.
files["cli/templates/game/hamlet.lua"] = { unused = false, unused_args = false, max_comment_line_length = false, ignore = { "241" } }
