-- A board is a list of columns. Each lists its discs from the bottom up, as sides: 1 or 2.
local board = { COLUMNS = 7, ROWS = 6 }

local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

function board.new()
  local columns = {}
  for x = 1, board.COLUMNS do
    columns[x] = {}
  end
  return columns
end

function board.has_space(columns, x)
  return columns[x] ~= nil and #columns[x] < board.ROWS
end

-- How many of the side's discs follow the one at x, y in a direction.
local function reach(columns, x, y, dx, dy)
  local side, count = columns[x][y], 0
  while columns[x + dx] and columns[x + dx][y + dy] == side do
    x, y, count = x + dx, y + dy, count + 1
  end
  return count
end

-- The cells of a line of four or more through the top disc of column x, if there is one.
function board.line_through(columns, x)
  local y = #columns[x]
  for _, direction in ipairs(DIRECTIONS) do
    local dx, dy = direction[1], direction[2]
    local back, ahead = reach(columns, x, y, -dx, -dy), reach(columns, x, y, dx, dy)
    if back + ahead >= 3 then
      local cells = {}
      for i = -back, ahead do
        cells[#cells + 1] = { x = x + i * dx, y = y + i * dy }
      end
      return cells
    end
  end
end

return board
