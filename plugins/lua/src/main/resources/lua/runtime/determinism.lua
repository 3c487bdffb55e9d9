-- Makes the standard library give the same results in every replay of a room.
local use = ...
local host, std = use "host", use "std"

local java = host.module "room"
local raw_next, raw_sort, getmetatable = std.next, table.sort, std.debug.getmetatable
local type, error, rawget = type, error, rawget

local RANKS = { number = 1, string = 2, boolean = 3 }

local function precedes(a, b)
  local kind, other = type(a), type(b)
  if kind ~= other then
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
    if not RANKS[kind] then
      error("a room visits keys in order, and a key that is a " .. kind .. " has none", 3)
    end
    first_kind = first_kind or kind
    is_mixed = is_mixed or kind ~= first_kind or kind == "boolean"
    count = count + 1
    keys[count] = key
  end
  raw_sort(keys, is_mixed and precedes or nil)
  return keys
end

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
    if not RANKS[type(key)] then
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

-- Lua's own sort may choose pivots by the clock, which changes the order of equal items.
function table.sort(list, less) -- luacheck: ignore 122
  if not less then
    return raw_sort(list)
  end
  local items, order = table.move(list, 1, #list, 1, {}), {}
  for i = 1, #items do
    order[i] = i
  end
  raw_sort(order, function(i, j)
    return less(items[i], items[j]) or (i < j and not less(items[j], items[i]))
  end)
  for i = 1, #items do
    list[i] = items[order[i]]
  end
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

local date, time = os.date, os.time

function os.clock()
  return java.now()
end

function os.time(moment)
  return moment and time(moment) or math.floor(java.started() + java.now())
end

function os.date(format, moment)
  return date("!" .. (format or "%c"):gsub("^!", ""), moment or os.time())
end
-- luacheck: pop

-- What follows depends on addresses, or on when the collector runs.
local tostring, setmetatable = tostring, setmetatable

function _G.tostring(value)
  local meta, kind = getmetatable(value), type(value)
  return (RANKS[kind] or kind == "nil" or meta and rawget(meta, "__tostring")) and tostring(value) or kind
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

return true
