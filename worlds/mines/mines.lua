-- Gold miners. A little gold lies in the open, and much more in vaults. A vault's door is open only
-- while someone stands on its plate, so it takes two. The vault "north" is the places north_vault,
-- north_door and north_plate. Points for gold are plain data: see [[scores]] in world.toml.
local SECOND = 4 -- ticks
local FULL_SPEED = 440

---@param world World
local function is_time_for(world, seconds)
  return seconds > 0 and world.tick % (seconds * SECOND) == 1
end

-- Gold comes in mirrored pairs, so that luck favours neither side. With no place, it lies outside
-- all places.
---@param world World
---@param place? Place
local function add_gold(world, place)
  local from = place and place.from or { x = 0, y = 0 }
  local to = place and place.to or { x = world.width - 1, y = world.height - 1 }
  for _ = 1, 100 do
    local x, y = math.random(from.x, to.x), math.random(from.y, to.y)
    local twin = from.x + to.x - x
    local is_free = place or not (world:place_at(x, y) or world:place_at(twin, y))
    if is_free and world:cell(x, y) == "." and world:cell(twin, y) == "." then
      world:add_item("gold", x, y)
      world:add_item("gold", twin, y)
      return
    end
  end
end

---@param world World
local function grow_gold(world)
  local settings = world.settings
  local in_the_open = #world:items("gold")
  for _, name in ipairs(settings.vaults) do
    local in_vault = #world:items("gold", name .. "_vault")
    in_the_open = in_the_open - in_vault
    if is_time_for(world, settings.vault_gold_every) and in_vault < settings.most_gold then
      add_gold(world, world:place(name .. "_vault"))
    end
  end
  if is_time_for(world, settings.open_gold_every) and in_the_open < settings.most_gold then
    add_gold(world)
  end
end

-- A door does not shut on someone who stands in it: set_cell leaves that cell open.
---@param world World
local function work_door(world, name)
  local door = name .. "_door"
  local holder = world:agents(name .. "_plate")[1]
  local was_open = world:cell(door) == "."
  world:set_cell(door, holder and "." or "#")
  local is_open = world:cell(door) == "."
  if is_open ~= was_open then
    world:mark(door, is_open and "open_door" or "door", door)
    if holder then world:event("holds", { actor = holder, detail = name }) end
  end
  return is_open
end

---@param world World
---@param agent Agent
local function rescue_in_time(world, agent, name, is_open)
  local memory = agent.memory
  memory.locked_for = is_open and 0 or (memory.locked_for or 0) + 1
  if memory.locked_for < world.settings.rescue_after * SECOND then return end
  memory.locked_for = 0
  for _, item in ipairs(agent.carried) do item:move_to(agent) end
  agent:teleport(memory.camp)
  world:event("rescued", { actor = agent, detail = name })
end

---@type Rules
return {
  settings = {
    vaults = {},
    hands = { default = 3, min = 1, max = 100 },
    slowing = { default = 0.1, min = 0, max = 1 }, -- the share of its speed that each piece takes
    most_gold = { default = 8, min = 1, max = 100 }, -- in each vault, and in the open
    vault_gold_every = { default = 8, min = 0, max = 3600 }, -- seconds; 0 is never
    open_gold_every = { default = 20, min = 0, max = 3600 },
    rescue_after = { default = 15, min = 1, max = 3600 },
  },

  start = function(world)
    for _, name in ipairs(world.settings.vaults) do
      world:set_cell(name .. "_door", "#")
      world:mark(name .. "_door", "door", name .. "_door")
      world:mark(name .. "_plate", "plate", name .. "_plate")
      add_gold(world, world:place(name .. "_vault"))
    end
  end,

  admit = function(_, agent) agent.memory.camp = agent.position end,

  forbids = function(world, agent, command, details)
    if command == "pick_up" and not agent.team then return "you only watch" end
    local taker = command == "pick_up" and agent or command == "give" and details.target
    if taker and #taker.carried >= world.settings.hands then return "there is no free hand" end
  end,

  step = function(world)
    local settings = world.settings
    for _, name in ipairs(settings.vaults) do
      local is_open = work_door(world, name)
      for _, agent in ipairs(world:agents(name .. "_vault")) do
        rescue_in_time(world, agent, name, is_open)
      end
    end
    for _, agent in ipairs(world:agents()) do
      -- Several pieces that were asked for in one tick all pass `forbids`.
      local carried = agent.carried
      for extra = settings.hands + 1, #carried do carried[extra]:move_to(agent) end
      agent.speed = FULL_SPEED * math.max(0.1, 1 - settings.slowing * #agent.carried)
    end
    grow_gold(world)
  end,

  perceive = function(world, agent, percepts)
    percepts.hands = world.settings.hands
    for _, name in ipairs(world.settings.vaults) do
      local door = name .. "_door"
      if world:cell(door) == "." and agent:sees(door) then percepts["open." .. name] = true end
    end
  end,
}
