-- Freeze tag: the act TAG holds an agent within reach for a while, and earns a point.
local SECOND = 4 -- ticks

---@type Rules
return {
  settings = { freeze = { default = 5, min = 1, max = 3600 } }, -- seconds
  keeps_score = true,

  start = function(world) world:figure("tags", 0) end,

  act = function(world, agent, act, target)
    if act ~= "TAG" then return end
    if agent.condition ~= "free" then return "you are frozen" end
    if not target or target.condition ~= "free" or not agent:reaches(target) then
      return "tag someone within reach who is not frozen"
    end
    target.condition = "held"
    target.memory.thaws_at = world.tick + world.settings.freeze * SECOND
    agent:add_score(1, "tag")
    world.memory.count = (world.memory.count or 0) + 1
    world:figure("tags", world.memory.count)
  end,

  step = function(world)
    for _, agent in ipairs(world:agents()) do
      if agent.condition == "held" and agent.memory.thaws_at == world.tick then
        agent.condition = "free"
      end
    end
  end,

  perceive = function(world, agent, percepts)
    local left = (agent.memory.thaws_at or 0) - world.tick
    if left > 0 then percepts.thaws_in = left end
  end,
}
