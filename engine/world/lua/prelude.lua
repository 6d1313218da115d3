-- The parts of a script's library that call its code or loop. In Lua, their steps are counted.
local keys_in_order, print_line = ...
local error, pcall, rawget, select, tostring, type = error, pcall, rawget, select, tostring, type
local concat, gmatch, move = table.concat, string.gmatch, table.move

getmetatable("").__metatable = false

function pairs(t)
  local keys, i = keys_in_order(t), 0
  return function()
    while i < #keys do
      i = i + 1
      local value = rawget(t, keys[i])
      if value ~= nil then return keys[i], value end
    end
  end
end

-- Lua's xpcall runs the handler where the error arose, and there steps may go uncounted.
local function handled(handler, ok, ...)
  if ok then return true, ... end
  return false, (select(2, pcall(handler, ...)))
end
function xpcall(f, handler, ...)
  return handled(handler, pcall(f, ...))
end

function print(...)
  local words = { ... }
  for i = 1, select("#", ...) do words[i] = tostring(words[i]) end
  print_line(concat(words, " "))
end

-- Lua's own searches again at each call after its last match, and hides how far it has got.
function string.gmatch(text, pattern, init)
  local find, calls = gmatch(text, pattern, init), 0
  local function counted(first, ...)
    calls = first ~= nil and calls + 1
    return first, ...
  end
  return function()
    if calls then return counted(find()) end
  end
end

function math.randomseed()
  error("math.random follows from the session's seed, so there is no math.randomseed", 2)
end

-- A stable merge sort. Lua's own may take its pivots from the clock.
local function less(a, b) return a < b end
function table.sort(list, before)
  if type(list) ~= "table" then error("table.sort needs a table, not " .. type(list), 2) end
  before = before or less
  local count, width, from, to = #list, 1, list, {}
  while width < count do
    for first = 1, count, 2 * width do
      local i, j, middle = first, first + width, first + width
      local last = middle + width <= count and middle + width - 1 or count
      for k = first, last do
        if j <= last and (i >= middle or before(from[j], from[i])) then
          to[k], j = from[j], j + 1
        else
          to[k], i = from[i], i + 1
        end
      end
    end
    width, from, to = 2 * width, to, from
  end
  move(from, 1, count, 1, list)
end
