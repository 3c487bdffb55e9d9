-- One match: a dot jumps around, and the first player to click it scores.
-- The file's name is the kind of room, and each room has a VM of its own.
local tactus = require "tactus"

local CLICK = 1
local POINTS_TO_WIN = 5

local function jump(room)
  room.board.x = math.random(0, 89)
  room.board.y = math.random(0, 89)
end

local function click(room, player, data)
  local board = room.board
  if type(data) ~= "table" or data.dot ~= board.dot then
    tactus.refuse("too_late", "That dot is gone.")
  end
  board.dot = board.dot + 1
  jump(room)
  board.scores[player] = board.scores[player] + 1
  if board.scores[player] == POINTS_TO_WIN then
    room:finish { winner = player }
  end
end

---@type tactus.Kind
return {
  max_players = 4,
  on_create = function(room)
    room.board = { dot = 1, scores = {} }
    room:every(2, function() jump(room) end)
    jump(room)
  end,
  on_join = function(room, player) room.board.scores[player] = 0 end,
  on_leave = function(room, player) room.board.scores[player] = nil end,
  view = function(room) return room.board end,
  actions = { [CLICK] = click },
}
