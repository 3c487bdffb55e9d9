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
local MOST_KNOWN <const> = 256
local LONGEST_KNOWN <const> = 24
local LONGEST_JOINED <const> = 200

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

-- Keys and commands repeat, so short strings are kept encoded: a hit costs no call at all.
local known, known_count = {}, 0

local function encode_string(text)
  local length = #text
  if length >= SHORT_STRING then
    return spack("<Bs4", STRING, text)
  end
  local bytes = TAGS[SHORT_STRING + length] .. text
  if length <= LONGEST_KNOWN then
    if known_count == MOST_KNOWN then
      known, known_count = {}, 0
    end
    known[text], known_count = bytes, known_count + 1
  end
  return bytes
end

local encode_table

local function encode(value, depth)
  local kind = math_type(value) or type(value)
  if kind == "integer" then
    local is_small = value >= 0 and value < SHORT_STRING - SMALL_INTEGER
    return is_small and TAGS[SMALL_INTEGER + value] or spack("<Bi8", INTEGER, value)
  elseif kind == "table" then
    return encode_table(value, depth + 1)
  elseif kind == "string" then
    return encode_string(value)
  elseif kind == "float" then
    return spack("<Bd", FLOAT, value)
  elseif kind == "boolean" or kind == "nil" then
    return TAGS[value and TRUE or value == nil and NIL or FALSE]
  end
  error("can't pack a value of type " .. kind, 0)
end

-- Joining strings is the quickest way while they are short; longer ones wait in a list.
local function spill(parts, bytes)
  parts = parts or {}
  parts[#parts + 1] = bytes
  return parts, ""
end

function encode_table(value, depth)
  if depth > MAX_DEPTH then
    error("can't pack a table that has a cycle, or nests over " .. MAX_DEPTH .. " deep", 0)
  end
  local meta, iterate, over, first, item = getmetatable(value), next, value, nil, nil
  if not meta then
    item = value[1]
  elseif meta == HANDLE then
    return spack("<Bi8", CALLBACK, value[1])
  elseif meta == ARRAY and next(value) == nil then
    return TAGS[EMPTY_ARRAY]
  elseif rawget(meta, "__pairs") then
    iterate, over, first = pairs(value)
  else
    item = rawget(value, 1)
  end
  local bytes, items, parts = item == nil and "\6\0" or "\6", 0, nil
  while item ~= nil do
    items = items + 1
    local following = not meta and value[items + 1]
    if meta then
      following = rawget(value, items + 1)
    end
    bytes, item = bytes .. (known[item] or encode(item, depth)) .. (following == nil and "\0" or ""), following
    if #bytes > LONGEST_JOINED then
      parts, bytes = spill(parts, bytes)
    end
  end
  for key, field in iterate, over, first do
    if items == 0 or math_type(key) ~= "integer" or key < 1 or key > items then
      bytes = bytes .. (known[key] or encode(key, depth)) .. (known[field] or encode(field, depth))
      if #bytes > LONGEST_JOINED then
        parts, bytes = spill(parts, bytes)
      end
    end
  end
  return parts and concat((spill(parts, bytes .. "\0"))) or bytes .. "\0"
end

local function pack(...)
  local count, a, b, c = select("#", ...), ...
  if count <= 3 then
    return (count > 0 and (known[a] or encode(a, 0)) or "")
      .. (count > 1 and (known[b] or encode(b, 0)) or "")
      .. (count > 2 and (known[c] or encode(c, 0)) or "")
  end
  local parts = { ... }
  for i = 1, count do
    parts[i] = known[parts[i]] or encode(parts[i], 0)
  end
  return concat(parts, "", 1, count)
end

local get_table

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
    return get_table(bytes, at + 1)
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

-- The usual fields, a short key with a small integer, take two calls of C: those are the cost.
function get_table(bytes, at)
  local value
  local tag, following = byte(bytes, at, at + 1)
  if tag == NIL then
    value, tag, at = { a = nil, b = nil }, following, at + 1 -- Sized, which spares two rehashes.
  else
    value = {}
    local items, item = 0, nil
    item, at = get(bytes, at)
    while item ~= nil do
      items = items + 1
      value[items] = item
      item, at = get(bytes, at)
    end
    tag = byte(bytes, at)
  end
  while tag ~= NIL do
    local key
    if tag >= SHORT_STRING then
      key, at = sub(bytes, at + 1, at + tag - SHORT_STRING), at + tag - SHORT_STRING + 1
    else
      key, at = get(bytes, at)
    end
    tag, following = byte(bytes, at, at + 1)
    if tag >= SMALL_INTEGER and tag < SHORT_STRING then
      value[key], tag, at = tag - SMALL_INTEGER, following, at + 1
    else
      value[key], at = get(bytes, at)
      tag = byte(bytes, at)
    end
  end
  return value, at + 1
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
