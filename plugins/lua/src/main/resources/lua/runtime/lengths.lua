-- The length of a list, from its contents alone. If it has holes, Lua's own answer depends on how the table lies in
-- memory, which differs after a restore, and from one process to the next.
local use = ...

local type, error, rawget, rawlen, setmetatable = type, error, rawget, rawlen, setmetatable
local getmetatable = use("std").debug.getmetatable

local BLOCK <const> = 8
local LONGEST <const> = 1 << 61

-- Searches by whole blocks, and takes the last item of the block that it ends in. So a short list counts its nils,
-- as `{ ... }` does in Lua.
local function border(t)
  local low, high = 0, BLOCK
  while t[high] ~= nil and high < LONGEST do
    low, high = high, high + high
  end
  while high - low > BLOCK do
    local middle = (low + high) >> 1
    if t[middle] ~= nil then
      low = middle
    else
      high = middle
    end
  end
  for last = high - 1, low + 1, -1 do
    if t[last] ~= nil then
      return last
    end
  end
  return low
end

-- A table's own items, without those of its metatable.
local Raw = {
  __index = function(raw, index)
    return rawget(raw.of, index)
  end,
}

local function raw_length(t, meta)
  return border(meta and rawget(meta, "__index") and setmetatable({ of = t }, Raw) or t)
end

local function length(_, value)
  local kind, meta = type(value), getmetatable(value)
  if kind == "table" and not meta then
    return border(value)
  elseif kind == "string" or meta and rawget(meta, "__len") then
    return #value
  elseif kind ~= "table" then
    error("attempt to get length of a " .. kind .. " value", 2)
  end
  return raw_length(value, meta)
end

function _G.rawlen(value)
  return type(value) == "table" and raw_length(value, getmetatable(value)) or rawlen(value)
end

-- The list itself if Lua agrees on its length, and otherwise a stand-in that has the right one.
local function measured(list, name)
  if type(list) ~= "table" then
    error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(list) .. ")", 3)
  end
  local meta = getmetatable(list)
  local count = not (meta and rawget(meta, "__len")) and raw_length(list, meta)
  if not count or count == #list then
    return list
  end
  return setmetatable({}, {
    __index = list,
    __newindex = list,
    __len = function()
      return count
    end,
  })
end

-- They are called as fields, since that is where C finds the name for its messages.
local native = {
  insert = table.insert,
  remove = table.remove,
  concat = table.concat,
  unpack = table.unpack,
  sort = table.sort,
}

function table.insert(list, ...)
  native.insert(measured(list, "insert"), ...)
end

function table.remove(list, ...)
  return (native.remove(measured(list, "remove"), ...))
end

function table.concat(list, ...)
  return (native.concat(measured(list, "concat"), ...))
end

function table.unpack(list, first, last)
  return native.unpack(last and list or measured(list, "unpack"), first, last)
end

function table.sort(list, less)
  native.sort(measured(list, "sort"), less)
end

return { LENGTH = setmetatable({}, { __pow = length }) }
