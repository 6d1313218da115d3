-- Two teams bring berries home, lift melons two at a time, and need each other for pumpkins.
local SECOND = 4 -- ticks
local MOST_OF_A_KIND = 20
local SIDES = { "red", "blue" }
local PATCH = { red = "red_patch", blue = "blue_patch" }

-- A guest takes a side by its name, as Red3 does.
---@param agent Agent
local function side_of(agent)
  local team = agent.team
  if PATCH[team] then return team end
  local name = agent.name:lower()
  return name:match("^red") or name:match("^blue")
end

---@param world World
---@param agent Agent
local function pay(world, agent, points, cause)
  local side = side_of(agent)
  agent:add_score(points, cause)
  world.memory[side] = (world.memory[side] or 0) + points
  world:figure(side, world.memory[side])
end

-- The sides whose patch has a pumpkin.
---@param world World
local function ripe_sides(world)
  local ripe = {}
  for _, pumpkin in ipairs(world:items("pumpkin")) do
    for _, side in ipairs(SIDES) do
      if pumpkin:is_in(PATCH[side]) then ripe[side] = true end
    end
  end
  return ripe
end

-- The oldest melon within reach, unless a pumpkin is nearer.
---@param world World
---@param agent Agent
local function liftable(world, agent)
  local function oldest(kind)
    for _, item in ipairs(world:items(kind)) do
      if agent:reaches(item) then return item end
    end
  end
  local melon, pumpkin = oldest("melon"), oldest("pumpkin")
  if not (melon and pumpkin) then return melon or pumpkin end
  return world:distance(agent, pumpkin) < world:distance(agent, melon) and pumpkin or melon
end

-- Fruit grows in mirrored pairs, so that luck favours neither side.
---@param world World
local function grow(world, kind)
  if #world:items(kind) >= MOST_OF_A_KIND then return end
  for _ = 1, 100 do
    local x = world:random(kind, 0, world.width - 1)
    local y = world:random(kind, 0, world.height - 1)
    local twin = world.width - 1 - x
    if world:cell(x, y) ~= "#" and world:cell(twin, y) ~= "#" and x ~= twin
        and not world:place_at(x, y) then
      world:add_item(kind, x, y)
      world:add_item(kind, twin, y)
      return
    end
  end
end

---@type Rules
return {
  settings = {
    hands = { default = 3, min = 1, max = 100 },
    melon_points = { default = 4, min = 0, max = 1000 },
    pumpkin_points = { default = 10, min = 0, max = 1000 },
    berries_every = { default = 6, min = 1, max = 3600 }, -- seconds
    melons_every = { default = 30, min = 1, max = 3600 },
    pumpkins_every = { default = 0, min = 0, max = 3600 }, -- 0 is never
  },
  keeps_score = true,

  start = function(world)
    for _, side in ipairs(SIDES) do
      assert(world:place(side), "the world needs the places 'red' and 'blue', the teams' homes")
      assert(world.settings.pumpkins_every == 0 or world:place(PATCH[side]),
        "pumpkins need the place '" .. PATCH[side] .. "'")
      world:figure(side, 0)
    end
  end,

  forbids = function(world, agent, command, details)
    if command ~= "act" and command ~= "pick_up" then return end
    if not side_of(agent) then return "you only watch" end
    if command == "act" then return end
    local item = details.item
    if item and not item.holder and (item.kind == "melon" or item.kind == "pumpkin") then
      return "a " .. item.kind .. " is too heavy; two must LIFT it"
    end
    if #agent.carried >= world.settings.hands then return "your hands are full" end
  end,

  act = function(world, agent, act)
    if act ~= "LIFT" then return end
    local fruit = liftable(world, agent)
    if not fruit then
      local pumpkins = world.settings.pumpkins_every > 0
      return pumpkins and "no melon or pumpkin is within reach" or "no melon is within reach"
    end
    local is_pumpkin = fruit.kind == "pumpkin"
    for _, other in ipairs(world:agents()) do
      if other ~= agent and other.memory.lifts == fruit.id and other.memory.lifts_until >= world.tick
          and other:reaches(fruit) and not (is_pumpkin and side_of(other) == side_of(agent)) then
        fruit:remove()
        for _, lifter in ipairs({ agent, other }) do
          if not is_pumpkin then
            pay(world, lifter, world.settings.melon_points, fruit.kind)
          elseif fruit:is_in(PATCH[side_of(lifter)]) then
            pay(world, lifter, world.settings.pumpkin_points, fruit.kind)
          end
        end
        return
      end
    end
    agent.memory.lifts, agent.memory.lifts_until = fruit.id, world.tick + SECOND
  end,

  step = function(world)
    for _, agent in ipairs(world:agents()) do
      local side = side_of(agent)
      if side and agent:is_in(side) then
        for _, item in ipairs(agent.carried) do
          -- Recordings of version 1 of the rules took anything for a berry.
          if item.kind:lower() == "berry" or world.rules_version == 1 then
            item:remove()
            pay(world, agent, 1, "berry")
          end
        end
      end
    end
    local tick, settings = world.tick, world.settings
    if tick % (settings.berries_every * SECOND) == 1 then grow(world, "berry") end
    if tick % (settings.melons_every * SECOND) == 1 then grow(world, "melon") end
    if settings.pumpkins_every > 0 and tick % (settings.pumpkins_every * SECOND) == 1 then
      for _, side in ipairs(SIDES) do
        if not ripe_sides(world)[side] then world:add_item("pumpkin", PATCH[side]) end
      end
    end
  end,

  perceive = function(world, agent, percepts)
    local side = side_of(agent)
    if not side then return end
    if side ~= agent.team then -- [teams] tells its own members these.
      percepts.team = side
      for _, other in ipairs(world:agents()) do
        if other ~= agent and side_of(other) == side then percepts.mate = other.name end
      end
      for _, each in ipairs(SIDES) do percepts["points." .. each] = world.memory[each] or 0 end
    end
    percepts.ripe = ripe_sides(world)
  end,
}
