-- What a room shows to its viewers, from record format 2. It goes to Java as one packed string, which is read
-- leniently, so that one bad part doesn't hold back the rest.
local use = ...
local packing, java = use "pack", use("host").module "room"

local pack, pairs, pcall, type, setmetatable = packing.pack, pairs, pcall, type, setmetatable
local getmetatable, next = use("std").debug.getmetatable, use("std").next

local MAX_DEPTH <const> = 100
-- Tables that all refer to each other have an exponential number of paths. After this many cuts, none is copied twice.
local MOST_CUTS <const> = 10000
local CUT = setmetatable({ 0 }, packing.HANDLE)

local function without_cycles(value, depth, walk)
  if type(value) ~= "table" then
    return value
  elseif walk[value] or depth == MAX_DEPTH then
    walk.cuts = walk.cuts + 1
    return CUT
  elseif getmetatable(value) == packing.ARRAY and next(value) == nil then
    return value
  end
  walk[value] = true
  local copy = {}
  for key, field in pairs(value) do
    copy[without_cycles(key, depth + 1, walk)] = without_cycles(field, depth + 1, walk)
  end
  walk[value] = walk.cuts >= MOST_CUTS
  return copy
end

local function shown(value)
  local ok, bytes = pcall(pack, value)
  return ok and bytes or pack(without_cycles(value, 1, { cuts = 0 }))
end

local showing = { METHODS = "send send_transient broadcast broadcast_transient label finish" }

for name in ("send send_transient"):gmatch "%S+" do
  showing[name] = function(player, action, data)
    return java[name](player, action, shown(data))
  end
end

for name in ("broadcast broadcast_transient"):gmatch "%S+" do
  showing[name] = function(action, data, ...)
    return java[name](action, shown(data), ...)
  end
end

for name in ("label finish"):gmatch "%S+" do
  showing[name] = function(data)
    return java[name](shown(data))
  end
end

-- Java asks for the weights of a view right after the view.
local last_view

function showing.view(hook)
  local pack_view = use "pack_view"
  return function(...)
    last_view = hook(...)
    local ok, bytes = pcall(pack_view, last_view)
    return ok and bytes or shown(last_view)
  end
end

-- Weighs all entities of the map or list at a path, since each call from Java costs more than a weight does.
function showing.weight(hook)
  return function(room, player, path)
    local part, weights = last_view, {}
    for _, step in ipairs(path) do
      part = type(step) == "number" and part[step + 1] or part[step] or part[tonumber(step)]
    end
    for key, entity in pairs(part) do
      weights[key] = hook(room, player, entity, key)
      if type(weights[key]) ~= "number" then
        error("weight must return a number, not " .. type(weights[key]), 0)
      end
    end
    return use "pack_view"(weights)
  end
end

return showing
