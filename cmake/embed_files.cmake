# Script: writes OUTPUT, a source file whose FUNCTION (declared in HEADER) returns the FILES
# under ROOT as EmbeddedFile values.
set(arrays "")
set(entries "")
set(index 0)
foreach(file ${FILES})
  file(READ "${ROOT}/${file}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND arrays "constexpr char kFile${index}[] = \"${bytes}\";\n")
  string(APPEND entries "    {\"${file}\", {kFile${index}, sizeof(kFile${index}) - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

namespace {
${arrays}
constexpr hamlet::EmbeddedFile kFiles[] = {
${entries}};
}  // namespace

std::span<const hamlet::EmbeddedFile> ${FUNCTION}() { return kFiles; }
")
