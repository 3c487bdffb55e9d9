-- The snapshots of record format 2: a graph of what `save` returns, and of what has changed in the scripts' own
-- variables and in the fields of `room`. `writer` states the encoding. It and `reader` take no memory between their
-- uses.
local use = ...
local catalog, mending, packing, std = use "snapshot/catalog", use "mending", use "pack", use "std"
local timers, store = use "timers", use "store"

local java, getmetatable = use("host").module "room", std.debug.getmetatable
local pack, unpack, sub = table.pack, table.unpack, string.sub

-- No packed value begins with this, so a move can tell a snapshot of format 1.
local MARK <const> = "\15"

local function add_runtime(room)
  catalog.add_opaque("room", room)
  for i, helper in ipairs(mending.helpers) do
    catalog.add_opaque("mending " .. i, helper)
  end
  for _, library in ipairs(catalog.LIBRARIES) do
    catalog.add_opaque(library, package.loaded[library])
  end
  catalog.add_opaque("tactus.array", packing.ARRAY)
  catalog.add_opaque("tactus.Failure", getmetatable(use("failures").new()))
  catalog.add_opaque("room.store", store)
  catalog.add_opaque("tactus.Store", getmetatable(store))
  catalog.add_opaque("tactus.Group", getmetatable(store:group ""))
  catalog.add_opaque("tactus.Leaderboard", getmetatable(store:leaderboard ""))
end

-- Returns a function that ends the watch, and gives the functions of the timers that were set meanwhile.
local function watch_timers()
  local after, every, functions = timers.after, timers.every, {}
  local function watched(set)
    return function(seconds, f)
      functions[#functions + 1] = f
      return set(seconds, f)
    end
  end
  timers.after, timers.every = watched(after), watched(every)
  return function()
    timers.after, timers.every = after, every
    return functions
  end
end

return function(kind, room)
  local snapshots, restored_tick = {}, nil
  local end_watch = watch_timers()
  add_runtime(room)
  catalog.add_definitions(kind)

  -- `on_create` has returned, or has begun to wait. In that case `save` may fail.
  function snapshots.on_created()
    catalog.add_created(end_watch(), pack(mending.aside(pcall, kind.save, room)))
  end

  function snapshots.save()
    return MARK .. std.borrow "snapshot/writer"(room, pack(mending.aside(kind.save, room)))
  end

  function snapshots.restore(bytes)
    restored_tick = java.tick()
    if sub(bytes, 1, 1) ~= MARK then
      return kind.restore(room, packing.unpack(bytes))
    end
    std.borrow "snapshot/reader"(sub(bytes, 2), function(values)
      kind.restore(room, unpack(values, 1, values.n))
    end)
  end

  -- A restore captures the views once more than the match did.
  function snapshots.view(hook)
    return function(...)
      if restored_tick and restored_tick == java.tick() then
        return mending.aside(hook, ...)
      end
      restored_tick = nil
      return hook(...)
    end
  end

  return snapshots
end
