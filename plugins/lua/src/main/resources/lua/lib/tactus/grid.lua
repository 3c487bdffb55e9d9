-- An index of things on a plane, like Java's SpatialGrid. Each thing gets a rising number, which orders the results.
-- All state is in a grid's own fields, which snapshots store by name.
local use = ...
local std = use "std"

-- A room's `rawset` gives a table its place in the order of keys, which a snapshot needs.
local next, sort, type, error, rawset = std.next, std.sort, type, error, rawset

local OUTERMOST <const> = 1 << 60
-- With the golden ratio as the factor, cells that share a key are too far apart for a search.
local COLUMN <const> = 0x9E3779B97F4A7C15

local Grid = {}
Grid.__index = Grid

local function float(value, name)
  if type(value) ~= "number" then
    error(name .. " must be a number, not " .. type(value), 3)
  end
  return value + 0.0
end

local function index_of(grid, coordinate)
  local index = coordinate // grid.cell_size
  return index > OUTERMOST and OUTERMOST or index >= -OUTERMOST and index | 0 or -OUTERMOST
end

local function cell_at(grid, x, y)
  return index_of(grid, x) * COLUMN + index_of(grid, y)
end

local function remove_from_cell(grid, number, key)
  local cell = grid.cells[key]
  cell[number] = nil
  if next(cell) == nil then
    grid.cells[key] = nil
  end
end

function Grid.new(cell_size)
  if not (float(cell_size, "a cell's size") > 0 and cell_size < 1 / 0) then
    error("a cell's size must be finite and above 0, not " .. cell_size, 2)
  end
  local grid = setmetatable({ cell_size = cell_size + 0.0 }, Grid)
  grid:clear()
  return grid
end

function Grid:clear()
  self.numbers, self.things, self.xs, self.ys, self.cells, self.count, self.added = {}, {}, {}, {}, {}, 0, 0
end

function Grid:put(thing, x, y)
  x, y = float(x, "x"), float(y, "y")
  if thing == nil or thing ~= thing then
    error("a thing can't be nil or NaN", 2)
  end
  local number, key = self.numbers[thing], cell_at(self, x, y)
  local before = number and cell_at(self, self.xs[number], self.ys[number])
  if not number then
    number = self.added + 1
    rawset(self.numbers, thing, number)
    self.things[number], self.count, self.added = thing, self.count + 1, number
  elseif before ~= key then
    remove_from_cell(self, number, before)
  end
  if before ~= key then
    local cell = self.cells[key] or {}
    self.cells[key], cell[number] = cell, true
  end
  self.xs[number], self.ys[number] = x, y
end

function Grid:remove(thing)
  local number = self.numbers[thing]
  if number then
    remove_from_cell(self, number, cell_at(self, self.xs[number], self.ys[number]))
    self.numbers[thing], self.things[number], self.xs[number], self.ys[number] = nil, nil, nil, nil
    self.count = self.count - 1
  end
end

-- An area with more cells than there are things is searched as one cell.
local function cells_over(grid, min_x, min_y, max_x, max_y)
  local left, top = index_of(grid, min_x), index_of(grid, min_y)
  local right, bottom = index_of(grid, max_x), index_of(grid, max_y)
  if right < left or bottom < top then
    return {}
  elseif (right - left + 1.0) * (bottom - top + 1.0) > grid.count then
    return { grid.things }
  end
  local covered = {}
  for column = left, right do
    for row = top, bottom do
      covered[#covered + 1] = grid.cells[column * COLUMN + row]
    end
  end
  return covered
end

local function search(grid, min_x, min_y, max_x, max_y, center_x, center_y, radius)
  local xs, ys, things, found, count = grid.xs, grid.ys, grid.things, {}, 0
  -- Scaling by a power of two is exact, and keeps the squares finite.
  local scale = radius and radius > 0x1p500 and 0x1p-600 or 1.0
  local squared = radius and (radius * scale) ^ 2
  for _, cell in next, cells_over(grid, min_x, min_y, max_x, max_y) do
    for number in next, cell do
      local x, y = xs[number], ys[number]
      if x >= min_x and x <= max_x and y >= min_y and y <= max_y then
        local dx, dy = radius and (x - center_x) * scale, radius and (y - center_y) * scale
        if not radius or dx * dx + dy * dy <= squared then
          count = count + 1
          found[count] = number
        end
      end
    end
  end
  sort(found)
  for i = 1, count do
    found[i] = things[found[i]]
  end
  return setmetatable(found, use("pack").ARRAY)
end

function Grid:near(x, y, radius)
  x, y, radius = float(x, "x"), float(y, "y"), float(radius, "the radius")
  return search(self, x - radius, y - radius, x + radius, y + radius, x, y, radius)
end

function Grid:within(min_x, min_y, max_x, max_y)
  return search(self, float(min_x, "min_x"), float(min_y, "min_y"), float(max_x, "max_x"), float(max_y, "max_y"))
end

return Grid
