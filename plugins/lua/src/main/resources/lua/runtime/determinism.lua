-- Makes the standard library give the same results in every replay of a room. These are the rules of
-- every record format, so what they return must never change. `mending` adds those of format 2.
local use = ...
local host, std = use "host", use "std"

local java = host.module "room"
local raw_next, raw_sort, getmetatable = std.next, table.sort, std.debug.getmetatable
local type, error, rawget, move, min = type, error, rawget, table.move, math.min

local RANKS = { number = 1, string = 2, boolean = 3 }
-- By table, function or coroutine: its place in the order of keys. Only `mending` gives any.
local serials = setmetatable({}, { __mode = "k" })
local rules = { serials = serials }

local function precedes(a, b)
  local kind, other = type(a), type(b)
  if not (RANKS[kind] and RANKS[other]) then
    return (serials[a] or 0) < (serials[b] or 0)
  elseif kind ~= other then
    return RANKS[kind] < RANKS[other]
  elseif kind == "boolean" then
    return b and not a
  end
  return a < b
end

local function sorted_keys(t)
  if type(t) ~= "table" then
    error("bad argument #1 to 'for iterator' (table expected, got " .. type(t) .. ")", 3)
  end
  local keys, count, first_kind, is_mixed = {}, 0, nil, false
  for key in raw_next, t do
    local kind = type(key)
    if not (RANKS[kind] or serials[key]) then
      error("a room visits keys in order, and a key that is a " .. kind .. " has none", 3)
    end
    first_kind = first_kind or kind
    is_mixed = is_mixed or kind ~= first_kind or kind ~= "string" and kind ~= "number"
    count = count + 1
    keys[count] = key
  end
  raw_sort(keys, is_mixed and precedes or nil)
  return keys
end
rules.sorted_keys = sorted_keys

function _G.pairs(t)
  local meta = getmetatable(t)
  if meta and rawget(meta, "__pairs") then
    return meta.__pairs(t)
  end
  local keys, at = sorted_keys(t), 0
  return function()
    while true do
      at = at + 1
      local key = keys[at]
      if key == nil or rawget(t, key) ~= nil then
        return key, rawget(t, key)
      end
    end
  end, t, nil
end

-- It keeps no state, which a snapshot would lack, and so looks at every key. pairs is faster.
function _G.next(t, after)
  local least
  for key in raw_next, t do
    if not (RANKS[type(key)] or serials[key]) then
      error("a room visits keys in order, and a key that is a " .. type(key) .. " has none", 2)
    elseif (after == nil or precedes(after, key)) and (least == nil or precedes(key, least)) then
      least = key
    end
  end
  if least == nil then
    return nil
  end
  return least, rawget(t, least)
end

local function is_less(a, b)
  return a < b
end

local function merge(from, into, first, middle, last, less)
  local left, right = first, middle + 1
  for at = first, last do
    if left > middle or (right <= last and less(from[right], from[left])) then
      into[at], right = from[right], right + 1
    else
      into[at], left = from[left], left + 1
    end
  end
end

-- A merge sort. Lua's own may choose pivots by the clock, which changes the order of equal items,
-- and how often `less` is called.
function table.sort(list, less) -- luacheck: ignore 122
  local count, width = #list, 1
  local from, into = move(list, 1, count, 1, {}), {}
  while width < count do
    for first = 1, count, 2 * width do
      merge(from, into, first, min(first + width - 1, count), min(first + 2 * width - 1, count), less or is_less)
    end
    from, into, width = into, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

-- luacheck: push ignore 122
function math.random(low, high)
  if low == nil then
    return java.random()
  elseif high == nil then
    return low == 0 and java.random(math.mininteger, math.maxinteger) or java.random(1, low)
  end
  return java.random(low, high)
end

function math.randomseed() end

local date = os.date

function os.clock()
  return java.now()
end

-- In UTC, where Lua's own would ask the machine for its zone.
function os.time(moment)
  if moment == nil then
    return math.floor(java.started_at() + java.now())
  end
  local time =
    java.utc(moment.year, moment.month, moment.day, moment.hour or 12, moment.min or 0, moment.sec or 0)
  for field, value in raw_next, date("!*t", time) do
    moment[field] = value
  end
  return time
end

function os.date(format, moment)
  return date("!" .. (format or "%c"):gsub("^!", ""), moment or os.time())
end
-- luacheck: pop

-- What follows depends on addresses, or on when the collector runs.
local tostring, setmetatable, format = tostring, setmetatable, string.format

local function text_of(value)
  local meta, kind = getmetatable(value), type(value)
  if RANKS[kind] or kind == "nil" or meta and rawget(meta, "__tostring") then
    return tostring(value)
  end
  return rules.address and kind .. ": " .. rules.address(value) or kind
end
_G.tostring = text_of

function string.format(pattern, ...) -- luacheck: ignore 122
  local values, at, has_address = table.pack(...), 0, false
  for conversion in string.gmatch(pattern, "%%[-+ #%d.]*(.)") do
    at = conversion == "%" and at or at + 1
    if conversion == "p" and rules.address then
      values[at], has_address = rules.address(values[at]), true
    elseif conversion == "p" then
      error("a room can't format %p, since no replay would have the same address", 2)
    elseif conversion == "s" then
      values[at] = text_of(values[at])
    end
  end
  if has_address then
    pattern = string.gsub(pattern, "(%%[-+ #%d.]*)(.)", function(flags, conversion)
      return conversion == "p" and flags .. "s"
    end)
  end
  return format(pattern, table.unpack(values, 1, values.n))
end

function _G.setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") or rawget(meta, "__mode")) then
    error("a room can't have finalizers or weak tables, since no replay would collect alike", 2)
  end
  return setmetatable(t, meta)
end

function _G.collectgarbage()
  return 0
end

return rules
