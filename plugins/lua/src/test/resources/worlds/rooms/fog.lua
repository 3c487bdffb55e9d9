-- 60 fighters who fire five times a second among 660 items: about 1,000 things, of which each sees about 80.
-- Action 1 stops the world, and answers with the sender's view. The option `as_list` shows a list in place of a map.
local Grid = require "tactus.grid"

local FIGHTERS, SIZE, SIGHT = 60, 3000, 500
local FIGHTER, BULLET, ITEM = 0, 1, 2

local function place(room, body, x, y)
  local thing = body.thing
  body.x, body.y = x, y
  thing.x, thing.y, thing.angle = x // 1 | 0, y // 1 | 0, body.angle * 40 // 1 & 255
  room.grid:put(thing, x, y)
end

local function spawn(room, kind, x, y, angle)
  room.last_id = room.last_id + 1
  local body = { angle = angle, thing = { id = room.last_id, kind = kind, health = 0 } }
  place(room, body, x, y)
  return body
end

local function fight(room, fighter, fires)
  local angle = fighter.angle + (math.random() - 0.5) * 0.4
  local dx, dy = math.cos(angle), math.sin(angle)
  fighter.angle = angle
  place(room, fighter, (fighter.x + 6 * dx) % SIZE, (fighter.y + 6 * dy) % SIZE)
  if fires then
    local bullet = spawn(room, BULLET, fighter.x, fighter.y, angle)
    bullet.life, bullet.dx, bullet.dy = 33, 15 * dx, 15 * dy
    room.bullets[bullet.thing.id] = bullet
  end
end

local function view_for(room, player)
  local own = room.fighters[room.numbers[player]]
  local near = room.grid:near(own.x, own.y, SIGHT)
  if room.options.as_list then
    return { things = near }
  end
  local seen = {}
  for _, thing in ipairs(near) do
    seen[thing.id] = thing
  end
  return { things = seen }
end

return {
  tick_hertz = 30,
  max_players = FIGHTERS,
  view_for = view_for,
  on_create = function(room)
    room.grid, room.fighters, room.bullets, room.numbers, room.last_id = Grid.new(SIGHT), {}, {}, {}, 0
    for number = 1, FIGHTERS + 660 do
      local kind = number <= FIGHTERS and FIGHTER or ITEM
      local body = spawn(room, kind, math.random(SIZE), math.random(SIZE), math.random() * 2 * math.pi)
      room.fighters[number] = kind == FIGHTER and body or nil
    end
  end,
  on_join = function(room, player)
    room.numbers[player] = #room:players()
  end,
  on_tick = function(room)
    if room.stopped then
      return
    end
    local tick = room:tick()
    for number, fighter in ipairs(room.fighters) do
      fight(room, fighter, (tick + number) % 6 == 0)
    end
    for id, bullet in pairs(room.bullets) do
      local x, y = bullet.x + bullet.dx, bullet.y + bullet.dy
      bullet.life = bullet.life - 1
      if bullet.life <= 0 or x < 0 or y < 0 or x >= SIZE or y >= SIZE then
        room.bullets[id] = nil
        room.grid:remove(bullet.thing)
      else
        place(room, bullet, x, y)
      end
    end
  end,
  actions = {
    function(room, player)
      room.stopped = true
      return view_for(room, player)
    end,
  },
}
