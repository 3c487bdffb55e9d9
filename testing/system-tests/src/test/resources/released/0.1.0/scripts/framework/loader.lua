local tactus = require "tactus"

local CENTURY = 100 * 365 * 24 * 3600
local guild, best = tactus.store:group "guild", tactus.store:leaderboard "best"

-- Writes a player's value, and one with a lifetime.
tactus.route(7, 1, function(request)
  tactus.store:of_player(request.player):put("profile", { name = "Zoë", level = 3 })
  return guild:write { { key = "offer", put = "a sword", expires_in = CENTURY } }
end)

-- Pays once for each idempotency key of a request.
tactus.route(7, 2, function(request)
  return { guild:increment("coins", 10), best:add(request.player, 7) }
end)

tactus.route(7, 3, function(request)
  local profile = tactus.store:of_player(request.player):get "profile"
  local keys = table.concat(guild:keys(), " ")
  return { profile.name, profile.level, (guild:get "offer"), keys, best:rank(request.player).rank }
end)
