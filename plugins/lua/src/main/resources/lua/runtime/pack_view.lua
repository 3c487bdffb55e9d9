-- Packs a view in the format of `pack`, several times faster. A large view is mostly small tables of scalars with the
-- same few keys, and each of those takes one call of string.pack here.
local use = ...
local packing, std = use "pack", use "std"

local next, type, math_type, rawget, getmetatable = std.next, type, math.type, rawget, std.debug.getmetatable
local pack, spack, concat, unpack = packing.pack, string.pack, table.concat, table.unpack

local MAX_DEPTH <const> = 100
local MOST_FIELDS <const> = 32
local MOST_SHAPES <const> = 512
local LONGEST_KEY <const> = 40

-- By the type of a value: its tag, and its option for string.pack. A boolean is its own tag.
local TAGS = { integer = "\3", float = "\4", string = "\5", boolean = "" }
local OPTIONS = { integer = "j", float = "d", string = "s4", boolean = "B" }

-- `heads` has, by type and key, the bytes before a value. In the tree `shapes`, a table's heads lead to its format.
local heads, shapes, shape_count
local function forget_shapes()
  heads, shapes, shape_count = { integer = {}, float = {}, string = {}, boolean = {} }, { "<c2" }, 0
end
forget_shapes()

-- Returns the shape that has one more field, and that field's head; or nothing if the table isn't such a simple one.
local function extend(shape, count, key, kind)
  if not TAGS[kind] or type(key) ~= "string" or #key > LONGEST_KEY or count > 2 * MOST_FIELDS then
    return
  elseif shape_count == MOST_SHAPES then
    return forget_shapes()
  end
  local head = pack(key) .. TAGS[kind]
  heads[kind][key], shape[head], shape_count = head, { shape[1] .. "c" .. #head .. OPTIONS[kind] }, shape_count + 1
  return shape[head], head
end

local NONE, arguments = {}, { "\6\0" }

local function pack_fields(t)
  local shape, count, values = shapes, 1, arguments
  for key, value in next, t do
    local kind = math_type(value)
    if not kind then
      kind = type(value)
      value = value == true and 2 or value or 1
    end
    local head = (heads[kind] or NONE)[key]
    local longer = shape[head]
    if not longer then
      longer, head = extend(shape, count, key, kind)
      if not longer then
        return
      end
    end
    shape, count = longer, count + 2
    values[count - 1] = head
    values[count] = value
  end
  return spack(shape[1], unpack(values, 1, count))
end

-- Adds a value after `parts[at]`, and returns the new end.
local function add(parts, at, value, depth)
  local meta = getmetatable(value)
  if type(value) ~= "table" or meta and (rawget(meta, "__pairs") or next(value) == nil) then
    parts[at + 1] = pack(value)
    return at + 1
  elseif depth > MAX_DEPTH then
    error("it has a cycle, or is too deep", 0)
  end
  local fields = pack_fields(value)
  if fields then
    parts[at + 1], parts[at + 2] = fields, "\0"
    return at + 2
  end
  local items, item = 0, rawget(value, 1)
  parts[at + 1], at = "\6", at + 1
  while item ~= nil do
    items, at = items + 1, add(parts, at, item, depth + 1)
    item = rawget(value, items + 1)
  end
  parts[at + 1], at = "\0", at + 1
  for key, field in next, value do
    local is_integer = math_type(key) == "integer"
    if not is_integer or key < 1 or key > items then
      parts[at + 1] = is_integer and spack("<Bj", 3, key) or pack(key)
      at = add(parts, at + 1, field, depth + 1)
    end
  end
  parts[at + 1] = "\0"
  return at + 1
end

return function(view)
  local parts = {}
  return concat(parts, "", 1, add(parts, 0, view, 1))
end
