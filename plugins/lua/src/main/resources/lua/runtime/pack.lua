-- Values as bytes, between VMs and to and from Java. Packed.java states the format.
local use = ...

local std = use "std"

local type, next, select, getmetatable = type, std.next, select, std.debug.getmetatable
local char, spack, concat, math_type = string.char, string.pack, table.concat, math.type
local error, pairs, rawget = error, pairs, rawget

local NIL <const> = "\0"
local FALSE <const> = "\1"
local TRUE <const> = "\2"
local INTEGER <const> = 3
local FLOAT <const> = 4
local STRING <const> = 5
local TABLE <const> = "\6"
local EMPTY_ARRAY <const> = "\7"
local CALLBACK <const> = 8
local SMALL_INTEGER <const> = 16
local SHORT_STRING <const> = 128
local MAX_DEPTH <const> = 100
local MOST_KNOWN <const> = 256
local LONGEST_KNOWN <const> = 24
local LONGEST_JOINED <const> = 200
local LEAST_INTEGER <const> = 1 << 63
local UNPACK <const> = -6

-- The metatable of a table that is a list in JSON even when it is empty.
local ARRAY = use "array_metatable"
-- The metatable of { id }, which stands for a function that Java may call.
local HANDLE = {}

-- Keys and commands repeat, so short strings are kept encoded: a hit costs no call at all.
local known, known_count = {}, 0
local small_integers = {}

local function encode_string(text)
  local length = #text
  if length >= SHORT_STRING then
    return spack("<Bs4", STRING, text)
  end
  local bytes = char(SHORT_STRING + length) .. text
  if length <= LONGEST_KNOWN then
    if known_count == MOST_KNOWN then
      known, known_count = {}, 0
    end
    known[text], known_count = bytes, known_count + 1
  end
  return bytes
end

local function encode_number(number)
  if math_type(number) == "float" then
    return spack("<Bd", FLOAT, number)
  elseif number < 0 or number >= SHORT_STRING - SMALL_INTEGER then
    return spack("<Bj", INTEGER, number)
  end
  small_integers[number] = char(SMALL_INTEGER + number)
  return small_integers[number]
end

local encode_table

local function encode(value, depth)
  local small = small_integers[value]
  -- 1.0 finds the entry of 1, but only an integer wraps around. That is quicker than math.type.
  if small and value - LEAST_INTEGER < 0 then
    return small
  end
  local kind = type(value)
  if kind == "table" then
    return encode_table(value, depth + 1)
  elseif kind == "number" then
    return encode_number(value)
  elseif kind == "string" then
    return encode_string(value)
  elseif kind == "boolean" or kind == "nil" then
    return value and TRUE or value == nil and NIL or FALSE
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
    return spack("<Bj", CALLBACK, value[1])
  elseif meta == ARRAY and next(value) == nil then
    return EMPTY_ARRAY
  elseif rawget(meta, "__pairs") then
    iterate, over, first = pairs(value)
  else
    item = rawget(value, 1)
  end
  local bytes, items, parts = item == nil and "\6\0" or TABLE, 0, nil
  while item ~= nil do
    items = items + 1
    local following = not meta and value[items + 1]
    if meta then
      following = rawget(value, items + 1)
    end
    bytes, item = bytes .. (known[item] or encode(item, depth)) .. (following == nil and NIL or ""), following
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
  return parts and concat((spill(parts, bytes .. NIL))) or bytes .. NIL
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

-- The current event's bytes, and the count and values that Java has unpacked from them.
local ahead = { false, false, false, false, false, false }

local function values_of(ok, ...)
  if not ok then
    error(select(3, ...), 0)
  end
  return ...
end

local function unpack(bytes)
  if not bytes or bytes == "" then
    return
  elseif bytes ~= ahead[1] then
    if type(bytes) ~= "string" then
      error("can't unpack a value of type " .. type(bytes), 0)
    end
    return values_of(std.call_java(UNPACK, 0, bytes))
  end
  local count, a, b, c, d = ahead[2], ahead[3], ahead[4], ahead[5], ahead[6]
  -- They are given out once, since a second reader must get tables of its own.
  ahead[1], ahead[3], ahead[4], ahead[5], ahead[6] = false, false, false, false, false
  if count == 1 then
    return a
  elseif count == 2 then
    return a, b
  elseif count == 3 then
    return a, b, c
  end
  return a, b, c, d
end

return { pack = pack, unpack = unpack, ahead = ahead, ARRAY = ARRAY, HANDLE = HANDLE }
