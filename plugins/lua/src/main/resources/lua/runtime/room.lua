-- One room: the `room` that hooks get, and the hooks' way to Java.
local use = ...
local host, packing, timers = use "host", use "pack", use "timers"

use "determinism"

local java = host.module "room"

-- A room's own fields are the game's. Methods come from here, or else from Java.
local Room = { store = use "store" }
for _, name in ipairs { "after", "every", "cancel", "sleep" } do
  Room[name] = function(_, ...)
    return timers[name](...)
  end
end
setmetatable(Room, {
  __index = function(_, name)
    local method = java[name]
    Room[name] = method and function(_, ...)
      return method(...)
    end
    return rawget(Room, name)
  end,
})

local function open(name, id, options)
  local kind = use("kinds").load(name)
  local room = setmetatable({ id = id, options = options }, { __index = Room })
  local setup = host.module "room setup"

  local function bound(hook)
    return function(...)
      return hook(room, ...)
    end
  end

  for action, handler in pairs(kind.actions or {}) do
    setup.action(action, bound(handler))
  end
  for message, handler in pairs(kind.messages or {}) do
    setup.message(message, bound(handler))
  end
  for result, handler in pairs(kind.results or {}) do
    setup.result(result, function(sent, reply, code, reason, message)
      handler(room, { sent = sent, reply = reply, failure = code and host.failure(code, reason, message) })
    end)
  end
  for hook in ("on_join on_drop on_reconnect on_leave on_tick on_close view view_for"):gmatch "%S+" do
    if kind[hook] then
      setup.hook(hook, bound(kind[hook]))
    end
  end
  -- Packed and not JSON, so that the state comes back exactly as it was.
  if kind.save then
    setup.snapshots(function()
      return packing.pack(kind.save(room))
    end, function(bytes)
      kind.restore(room, packing.unpack(bytes))
    end)
  end
  if kind.on_create then
    kind.on_create(room, options)
  end
end

return { open = open }
