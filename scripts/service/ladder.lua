-- The leaderboard of Four in a row. Rooms report wins to it, and the page asks it for the top.
local tactus = require "tactus"

local FOUR, TOP = 2020, 1
local PLACES = 8

local ladder = tactus.store:leaderboard "four"

tactus.register "four.ladder"

-- A room repeats its call after a crash, but the store makes these writes only once.
tactus.on("win", function(win)
  tactus.store:of_player(win.player):put("four.name", win.name)
  return ladder:add(win.player, win.points)
end)

tactus.route(FOUR, TOP, function()
  local places = ladder:top(PLACES)
  for _, place in ipairs(places) do
    place.name = tactus.store:of_player(place.player):get "four.name"
  end
  return { places = places }
end)
