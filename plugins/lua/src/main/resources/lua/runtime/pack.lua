-- Values as bytes, between VMs and to and from Java. Packed.java states the format.
local use = ...

local type, next, select, error, pairs = type, use("std").next, select, error, pairs
local getmetatable, setmetatable, rawget = use("std").debug.getmetatable, setmetatable, rawget
local byte, char, sub, spack, sunpack = string.byte, string.char, string.sub, string.pack, string.unpack
local concat, math_type = table.concat, math.type

local NIL <const> = 0
local FALSE <const> = 1
local TRUE <const> = 2
local INTEGER <const> = 3
local FLOAT <const> = 4
local STRING <const> = 5
local TABLE <const> = 6
local EMPTY_ARRAY <const> = 7
local CALLBACK <const> = 8
local SMALL_INTEGER <const> = 16
local SHORT_STRING <const> = 128
local MAX_DEPTH <const> = 100

-- The metatable of a table that is a list in JSON even when it is empty.
local ARRAY = {}
-- The metatable of { id }, which stands for a function that Java may call.
local HANDLE = {}

local TAGS = setmetatable({}, {
  __index = function(tags, tag)
    tags[tag] = char(tag)
    return tags[tag]
  end,
})

local put

local function put_table(out, n, value, depth)
  if depth > MAX_DEPTH then
    error("can't pack a table that has a cycle, or nests over " .. MAX_DEPTH .. " deep", 0)
  end
  local meta = getmetatable(value)
  local iterate, over, first, items = next, value, nil, 0
  if meta == HANDLE then
    out[n + 1] = spack("<Bi8", CALLBACK, value[1])
    return n + 1
  elseif meta == ARRAY and next(value) == nil then
    out[n + 1] = TAGS[EMPTY_ARRAY]
    return n + 1
  end
  n = n + 1
  out[n] = TAGS[TABLE]
  if meta and rawget(meta, "__pairs") then
    iterate, over, first = pairs(value)
  else
    local item = rawget(value, 1)
    while item ~= nil do
      n, items = put(out, n, item, depth + 1), items + 1
      item = rawget(value, items + 1)
    end
  end
  n = n + 1
  out[n] = "\0"
  for key, field in iterate, over, first do
    if items == 0 or math_type(key) ~= "integer" or key < 1 or key > items then
      n = put(out, put(out, n, key, depth + 1), field, depth + 1)
    end
  end
  out[n + 1] = "\0"
  return n + 1
end

function put(out, n, value, depth)
  local kind = type(value)
  if kind == "string" then
    local length = #value
    out[n + 1] = length < 128 and TAGS[SHORT_STRING + length] or spack("<BI4", STRING, length)
    out[n + 2] = value
    return n + 2
  elseif kind == "number" then
    if math_type(value) == "float" then
      out[n + 1] = spack("<Bd", FLOAT, value)
    elseif value >= 0 and value < SHORT_STRING - SMALL_INTEGER then
      out[n + 1] = TAGS[SMALL_INTEGER + value]
    else
      out[n + 1] = spack("<Bi8", INTEGER, value)
    end
  elseif kind == "table" then
    return put_table(out, n, value, depth)
  elseif kind == "boolean" or kind == "nil" then
    out[n + 1] = TAGS[value and TRUE or value == nil and NIL or FALSE]
  else
    error("can't pack a value of type " .. kind, 0)
  end
  return n + 1
end

local function pack(...)
  -- Made at a size that most messages fit, since growing a table costs more than filling it.
  local out = { nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil }
  local values, n = { ... }, 0
  for i = 1, select("#", ...) do
    n = put(out, n, values[i], 1)
  end
  return concat(out, "", 1, n)
end

local function get(bytes, at)
  local tag = byte(bytes, at)
  if tag >= SHORT_STRING then
    local last = at + tag - SHORT_STRING
    return sub(bytes, at + 1, last), last + 1
  elseif tag >= SMALL_INTEGER then
    return tag - SMALL_INTEGER, at + 1
  elseif tag == NIL then
    return nil, at + 1
  elseif tag == TABLE then
    local value, items = {}, 0
    local item, key
    item, at = get(bytes, at + 1)
    while item ~= nil do
      items = items + 1
      value[items] = item
      item, at = get(bytes, at)
    end
    key, at = get(bytes, at)
    while key ~= nil do
      value[key], at = get(bytes, at)
      key, at = get(bytes, at)
    end
    return value, at
  elseif tag == INTEGER then
    return sunpack("<i8", bytes, at + 1)
  elseif tag == FLOAT then
    return sunpack("<d", bytes, at + 1)
  elseif tag == STRING then
    return sunpack("<s4", bytes, at + 1)
  elseif tag == EMPTY_ARRAY then
    return setmetatable({}, ARRAY), at + 1
  elseif tag == TRUE or tag == FALSE then
    return tag == TRUE, at + 1
  end
  error("these bytes are not packed values", 0)
end

local function values_from(bytes, at)
  local value, after = get(bytes, at)
  if after > #bytes then
    return value
  end
  return value, values_from(bytes, after)
end

local function unpack(bytes)
  if bytes and bytes ~= "" then
    return values_from(bytes, 1)
  end
end

return { pack = pack, unpack = unpack, ARRAY = ARRAY, HANDLE = HANDLE }
