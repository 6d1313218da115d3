-- The rules that are not plain data. Hamlet's docs/reference/rule-modules.md lists all that they
-- can do, and hamlet.lua tells your editor. print() writes in the story.
local SECOND = 4 -- ticks. Locals up here are constants: what changes goes in `memory`.

---@type Rules
return {
  -- The keys that [rules.gems] may have, with their defaults.
  settings = { gem_every = { default = 3, min = 1 }, cave_opens_after = 20 },

  -- Each tick, after the bodies have moved.
  step = function(world)
    if world.tick % (world.settings.gem_every * SECOND) == 1 then
      local meadow = assert(world:place("meadow"))
      local x, y = math.random(meadow.from.x, meadow.to.x), math.random(meadow.from.y, meadow.to.y)
      world:add_item("gem", x, y) -- math.random follows from the seed, so a run can be replayed.
    end
    if world.tick == world.settings.cave_opens_after * SECOND then
      world:set_cell(8, 7, 0, ".") -- Each agent learns of it when it sees that cell.
      world:announce("The cave is open")
    end
    for _, agent in ipairs(world:agents()) do
      if agent.memory.up_at == world.tick then agent.condition = "free" end
    end
  end,

  -- Before each command. Text refuses it, and tells the agent why.
  forbids = function(_, agent, command)
    if command == "pick_up" and #agent.carried >= 2 then return "your hands are full" end
  end,

  -- A bot's act("PUSH", "Blue1"). Any agent can send any act, with or without a target.
  act = function(world, agent, act, target)
    if act ~= "PUSH" then return "the only act here is PUSH" end
    if agent.condition ~= "free" then return "you are on the ground" end
    if not target or not agent:reaches(target) then return "nobody is within reach" end
    if world.tick < (target.memory.up_at or 0) + 3 * SECOND then return "let them be for a while" end
    for _, item in ipairs(target.carried) do item:move_to(target) end
    target.condition = "held"
    target.memory.up_at = world.tick + 2 * SECOND
    world.memory.pushes = (world.memory.pushes or 0) + 1
    world:figure("pushes", world.memory.pushes) -- For the summary, and a batch's table.
  end,

  -- What an agent is told, beside what it sees and hears.
  perceive = function(world, _, percepts)
    percepts.cave_open = world:cell(8, 7) == "."
  end,
}
