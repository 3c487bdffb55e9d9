-- Four in a row, for two players, or with the option `bot` for one.
local tactus = require "tactus"
local board, choose_column = require "four.board", require "four.bot"

local DROP = 1
local TURN_SECONDS, BOT_SECONDS = 30, 0.7
local POINTS_OFF_BOT, POINTS_OFF_PLAYER = 1, 3
local NAME_LENGTH = 16

local function name_in(join)
  local name = type(join) == "table" and type(join.name) == "string" and join.name or ""
  name = name:sub(1, (utf8.offset(name, NAME_LENGTH + 1) or 0) - 1)
  return name:find "%S" and name or "Guest"
end

local function side_of(game, player)
  return game.seats[1].player == player and 1 or 2
end

local function begin_turn(room, side)
  local game = room.game
  game.turn = side
  if game.seats[side].player then
    game.timer = room:schedule(TURN_SECONDS, "too_slow")
  else
    game.timer = room:schedule(BOT_SECONDS, "bot_moves")
  end
end

-- Waits for the ladder, and gives the player's new total. The game ends even if the ladder fails.
local function award(room, seat, points)
  local ok, total = pcall(room.call, room, "four.ladder", "win", {
    player = seat.player,
    name = seat.name,
    points = points,
  })
  if ok then
    return total
  end
  tactus.log.error("The ladder has missed a win of", seat.player, total)
end

-- Only a line earns points, so nobody gains by a rival who walks off.
local function finish(room, how, winner)
  local game, total = room.game, nil
  room:cancel(game.timer)
  game.turn = nil
  local seat = game.seats[winner]
  if how == "line" and seat.player then
    total = award(room, seat, game.seats[3 - winner].player and POINTS_OFF_PLAYER or POINTS_OFF_BOT)
  end
  room:finish { how = how, winner = winner, total = total }
end

local function drop(room, x)
  local game = room.game
  table.insert(game.columns[x], game.turn)
  table.insert(game.discs, { x = x, y = #game.columns[x], side = game.turn })
  game.line = board.line_through(game.columns, x)
  if game.line then
    finish(room, "line", game.turn)
  elseif #game.discs == board.COLUMNS * board.ROWS then
    finish(room, "draw")
  else
    room:cancel(game.timer)
    begin_turn(room, 3 - game.turn)
  end
end

---@type tactus.Kind
local four = { max_players = 2, actions = {}, messages = {} }

function four.on_create(room)
  room.game = { seats = tactus.array(), discs = tactus.array(), columns = board.new() }
end

function four.on_join(room, player)
  local seats = room.game.seats
  table.insert(seats, { player = player, name = name_in(room:seat(player)) })
  if room.options.bot then
    table.insert(seats, { name = "Bot" })
  end
  if #seats == 2 then
    room:lock()
    begin_turn(room, 1)
  end
end

-- Or the next player would be paired with a closed tab.
function four.on_drop(room, player)
  if #room.game.seats == 1 then
    room:kick(player, "dropped")
  end
end

function four.on_leave(room, player)
  if room.game.turn then
    finish(room, "left", 3 - side_of(room.game, player))
  elseif #room.game.seats == 1 then
    table.remove(room.game.seats)
  end
end

four.actions[DROP] = function(room, player, column)
  if room.game.turn ~= side_of(room.game, player) then
    tactus.refuse("not_your_turn", "It isn't your turn.")
  elseif not board.has_space(room.game.columns, column) then
    tactus.refuse("no_space", "Choose a column from 1 to 7 that has space.")
  end
  drop(room, column)
end

function four.messages.bot_moves(room)
  drop(room, choose_column(room.game.columns, room.game.turn))
end

function four.messages.too_slow(room)
  finish(room, "time", 3 - room.game.turn)
end

function four.view(room)
  local game = room.game
  return { seats = game.seats, discs = game.discs, turn = game.turn, line = game.line }
end

return four
