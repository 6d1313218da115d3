---@meta
-- What Hamlet offers a world's rules. Hamlet does not read this file: an editor with Lua's language
-- server does, to complete names and show these notes. Write `---@type Rules` above your `return`.

---@alias Plain boolean|number|string
---A list of whole numbers stays a list, and any other table gives its leaves under dotted names.
---@alias Attributes table<string, Plain|table>
---@alias CellKind "."|"#"|"~"|"H"|">"|"v"|"<"|"^" Floor, wall, air, ladder, and stairs.
---@alias CommandName "move"|"go_to"|"follow"|"stop"|"turn_to"|"say"|"pick_up"|"drop"|"give"|"show"|"act"

---In cells, from 0 at the top left of the ground. A whole number is the middle of its cell.
---@class Point
---@field x number
---@field y number
---@field z? number

---Text is a place's name, and stands for the cell that going there leads to. A list is {x, y, z}.
---@alias Location Agent|Item|string|Point|number[]

---@class Place: Point
---@field name string
---@field from Point The lowest corner.
---@field to Point The highest corner, included.

---@class Rules
---@field settings? table<string, Plain|Setting|table> The keys that the world may set, with their defaults.
---@field keeps_score? boolean The outcome lists each agent's score, even if it is 0.
---@field start? fun(world: World) At the start of the first tick, before anyone is there.
---@field admit? fun(world: World, agent: Agent) For each newcomer, before others see it.
---@field forbids? fun(world: World, agent: Agent, command: CommandName, details: Details): string? Returns why the agent may not, or nothing. It may not change the world.
---@field act? fun(world: World, agent: Agent, act: string, target: Agent?, attributes: table<string, any>): string? `act` is in capitals. Returns why it fails, or nothing.
---@field step? fun(world: World) In each tick, after the bodies have moved.
---@field perceive? fun(world: World, agent: Agent, percepts: Percepts) In each tick, for each agent. It may not change the world.

---@class Setting
---@field default? Plain Its type is the setting's: 2 asks for a whole number, and 2.0 for any.
---@field min? number
---@field max? number
---@field place? boolean It names one of the world's places.

---What a command names.
---@class Details
---@field item? Item Of pick_up, drop and give, if there is such an item.
---@field target? Agent Of follow, turn_to, give and act, if there is such an agent.
---@field location? Point Of move, go_to and turn_to.
---@field place? string Of go_to.
---@field text? string Of say.
---@field act? string Of act, in capitals.
---@field attributes? table<string, any> Of act and show.

---@class Event
---@field kind string
---@field actor? Agent
---@field target? Agent
---@field item? Item
---@field detail string
---@field attributes table<string, any>

---@class NewEvent
---@field actor? Agent It and those who see it perceive the event. With no actor and no `at`, all do.
---@field target? Agent It perceives the event too.
---@field at? Location Those who see this spot perceive it, in place of those who see the actor.
---@field private private? boolean The actor alone perceives it.
---@field item? Item
---@field detail? string
---@field attributes? Attributes

---@class World
---@field tick integer From 1. A second has four.
---@field memory table Plain data of your own. It is saved, restored, hashed and forked.
---@field settings table<string, any> From the script's table in world.toml.
---@field width integer
---@field height integer
---@field layers integer
---@field teams string[]
---@field rules_version integer Of Hamlet's rules, or of those that a recording was made with.
local World = {}

---In the order of this tick's lots, so that seats decide no contest.
---@param place? string Only those in this place.
---@return Agent[]
function World:agents(place) end

---@param name string?
---@return Agent?
function World:agent(name) end

---Those that lie on the ground, oldest first.
---@param kind? string
---@param place? string
---@return Item[]
function World:items(kind, place) end

---Nil once it has been removed.
---@param id integer?
---@return Item?
function World:item(id) end

---@param kind string
---@param where Location An open cell.
---@return Item
---@overload fun(self: World, kind: string, x: number, y: number, z?: number): Item
function World:add_item(kind, where) end

---@return Place[]
function World:places() end

---@param name string
---@return Place?
function World:place(name) end

---The name of the first place that holds it.
---@param where Location
---@return string?
---@overload fun(self: World, x: number, y: number, z?: number): string?
function World:place_at(where) end

---In cells, in a straight line.
---@param a Location
---@param b Location
---@return number
function World:distance(a, b) end

---Outside the map, it is a wall.
---@param where Location
---@return CellKind
---@overload fun(self: World, x: number, y: number, z?: number): CellKind
function World:cell(where) end

---Changes the map. Each agent learns of it when it sees that cell. An item stays, unseen in a wall.
---@param x number
---@param y number
---@param z number
---@param kind CellKind
---@return boolean changed False if a wall would hold a body. Then the cell stays as it was.
---@overload fun(self: World, where: Location, kind: CellKind): boolean
---@overload fun(self: World, x: number, y: number, kind: CellKind): boolean
function World:set_cell(x, y, z, kind) end

---@param name string
---@param where Location
---@return integer
---@overload fun(self: World, name: string, x: number, y: number, z?: number): integer
function World:field(name, where) end

---A field has a number for each cell, 0 at first. Viewers paint it, and agents do not perceive it.
---@param name string
---@param where Location
---@param value integer
---@overload fun(self: World, name: string, x: number, y: number, value: integer)
function World:set_field(name, where, value) end

---Points something out to viewers, in place of any mark of that name. The name alone removes it.
---@param name string
---@param kind? string As in [looks.marks].
---@param where? Location
---@param label? string
function World:mark(name, kind, where, label) end

---Sets a figure of the run's outcome. With the name alone, it returns the figure.
---@param name string
---@param value? Plain
---@return Plain?
function World:figure(name, value) end

---@param team string
---@return integer
function World:team_score(team) end

---Points for the team, and for none of its members.
---@param team string
---@param points integer
function World:add_team_score(team, points) end

---Makes this tick the last. The first reason stands.
---@param reason? string
function World:finish(reason) end

---Everyone gets it as the event `announce`.
---@param text string
function World:announce(text) end

---An event of your own, for agents, the story and lessons' checks.
---@param kind string
---@param details? NewEvent
function World:event(kind, details) end

---What has happened in this tick so far, such as `pick_up`, `drop`, `give`, `arrived` and `join`.
---@param kind? string
---@return Event[]
function World:events(kind) end

---What has been said in this tick.
---@return { speaker: Agent, text: string }[]
function World:speech() end

---As math.random, from a stream of its own, so that other draws in this tick do not shift it.
---@param purpose string
---@param least? integer
---@param most? integer
---@return number
function World:random(purpose, least, most) end

---@class Agent
---@field name string
---@field id integer Its seat. One who comes later may get the same.
---@field x integer Its cell.
---@field y integer
---@field z integer
---@field position Point Exactly.
---@field memory table As world.memory, until it leaves.
---@field team? string You may set it.
---@field condition "free"|"held"|"dead" You may set it. The held cannot move or handle items. The dead drop all, and can do nothing.
---@field score integer
---@field speed number You may set it: units a second, 200 to a cell.
---@field facing number You may set it: degrees, with 0 to the right and 90 down the map.
---@field flies boolean You may set it.
---@field moving boolean
---@field shown table<string, any> What others can tell by looking.
---@field carried Item[]
local Agent = {}

---The first item of that kind in its hands.
---@param kind string
---@return Item?
function Agent:carries(kind) end

---@param place string
---@return boolean
function Agent:is_in(place) end

---@param where Location
---@return boolean
---@overload fun(self: Agent, x: number, y: number, z?: number): boolean
function Agent:sees(where) end

---Within the world's `reach`, and behind no wall.
---@param where Location
---@return boolean
---@overload fun(self: Agent, x: number, y: number, z?: number): boolean
function Agent:reaches(where) end

---It also ends the movement in force.
---@param where Location An open cell.
---@overload fun(self: Agent, x: number, y: number, z?: number)
function Agent:teleport(where) end

---Changes what others can tell by looking. Empty text removes a name.
---@param attributes Attributes
function Agent:show(attributes) end

---Its team gains the points too.
---@param points integer
---@param cause? string As in "Ada scores for the CAUSE".
function Agent:add_score(points, cause) end

---@class Item
---@field id integer
---@field kind string
---@field x integer Its cell, or its holder's.
---@field y integer
---@field z integer
---@field position Point Exactly.
---@field holder? Agent
local Item = {}

---@param place string
---@return boolean
function Item:is_in(place) end

---Puts it on the ground, wherever it was.
---@param where Location An open cell.
---@overload fun(self: Item, x: number, y: number, z?: number)
function Item:move_to(where) end

---@param agent Agent
function Item:give_to(agent) end

function Item:remove() end

---Set a name to add a percept to this agent's batch, as in `percepts.energy = 7`.
---@class Percepts
---@field [string] any
local Percepts = {}

---Leaves it out of the batch, with the events that it has a part in.
---@param what Agent|Item
function Percepts:hide(what) end

---Leaves what it says out of the batch.
---@param speaker Agent
function Percepts:mute(speaker) end
