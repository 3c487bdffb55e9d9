-- Ten ships on a 16-bit grid, by name. Action 1 stops the world, and answers with the view.
local SIZE = 65536

local function move(ship)
  ship.x, ship.y = ship.x + 328 * math.cos(ship.angle), ship.y + 328 * math.sin(ship.angle)
end

local function view(room)
  local shown = {}
  for id, ship in ipairs(room.ships) do
    shown["p" .. id] = { x = math.floor(ship.x), y = math.floor(ship.y) }
  end
  return { ships = shown }
end

return {
  tick_hertz = 20,
  view = view,
  on_create = function(room)
    room.ships = {}
    for id = 1, 10 do
      room.ships[id] = { x = math.random(SIZE), y = math.random(SIZE), angle = math.random() * 2 * math.pi }
    end
  end,
  on_tick = function(room)
    for _, ship in ipairs(room.stopped and {} or room.ships) do
      ship.angle = ship.angle + (math.random() - 0.5) * 0.3
      move(ship)
      if ship.x < 0 or ship.y < 0 or ship.x >= SIZE or ship.y >= SIZE then
        ship.angle = ship.angle + math.pi
        move(ship)
      end
    end
  end,
  actions = {
    function(room)
      room.stopped = true
      return view(room)
    end,
  },
}
