-- CarelessRoom.java in Lua, with Lua's own careless habits.
local tactus = require "tactus"

local FEE, MOVES, MOST_ROCKS = 10, 40, 10

local Rock = {}
Rock.__index = Rock

function Rock:worth()
  return self.weight ^ 1.5 + math.sin(self.id)
end

local last_id = 0

local function roll(world)
  last_id = last_id + 1
  local rock = setmetatable({ id = last_id, weight = math.random(100) }, Rock)
  world.rocks[rock], world.newest = true, rock
  table.insert(world.shelf, rock)
  world.shelf[math.random(last_id)] = nil
  local sum = #world.shelf + os.time() + os.clock() * 1000 + world.drift
  for each in pairs(world.rocks) do
    sum = (sum * 31 + each:worth()) % 1000003
  end
  if last_id > MOST_ROCKS then
    world.rocks[next(world.rocks)] = nil
  end
  return 1 + math.floor(sum) % 100
end

return {
  max_players = 2,
  tick_hertz = 10,
  snapshot_every = 0.5,
  report_to = "bench/wallets",
  admit = function(applicant)
    tactus.store:shared("wallets"):of_player(applicant.player):increment("coins", -FEE)
  end,
  on_create = function(room) room.world = { moves = {}, rocks = {}, shelf = {}, drift = 0 } end,
  on_tick = function(room)
    local world = room.world
    world.drift = world.drift + math.random(3)
    if world.newest then
      world.newest.weight = world.newest.weight + 1
    end
  end,
  view = function(room) return { #room.world.moves, room.world.drift } end,
  save = function(room) return room.world end,
  restore = function(room, world) room.world = world end,
  actions = {
    [1] = function(room, player, number)
      local moves = room.world.moves
      local move = { place = #moves, number = number, roll = roll(room.world) }
      table.insert(moves, move)
      if #moves == MOVES then
        room:finish { winner = player, prize = move.roll, moves = moves }
      end
      return move
    end,
  },
}
