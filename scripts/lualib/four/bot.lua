-- A rival that looks four discs ahead, and otherwise plays by chance, near the middle.
local board = require "four.board"

local DEPTH = 4
local MIDDLE_FIRST = { 4, 3, 5, 2, 6, 1, 7 }

-- What a disc in column x is worth to its side: above 0 for a forced win, and more if it is soon.
-- The search ends early once the worth is known to be no more than `floor`.
local function worth(columns, x, side, depth, floor)
  table.insert(columns[x], side)
  local least
  if board.line_through(columns, x) then
    least = depth
  elseif depth > 1 then
    for _, reply in ipairs(MIDDLE_FIRST) do
      if board.has_space(columns, reply) and (not least or least > floor) then
        least = math.min(least or DEPTH, -worth(columns, reply, 3 - side, depth - 1, -(least or DEPTH)))
      end
    end
  end
  table.remove(columns[x])
  return least or 0
end

return function(columns, side)
  local choice, best = nil, -math.huge
  for _, x in ipairs(MIDDLE_FIRST) do
    if board.has_space(columns, x) then
      local whim = math.random() / (1 + math.abs(x - 4))
      local value = worth(columns, x, side, DEPTH, -DEPTH) + whim
      if value > best then
        choice, best = x, value
      end
    end
  end
  return choice
end
