-- One room: the `room` that hooks get, and the hooks' way to Java.
local use = ...
local host, timers = use "host", use "timers"

local java = host.module "room"

local FROM_JAVA = "players is_connected seat round_trip seen_by send broadcast send_transient broadcast_transient"
  .. " kick lock label finish close tick now started_at asset call call_then schedule record record_name"

-- A room's own fields are the game's.
local Room = { store = use "store" }
local METATABLE = { __index = Room }

local function add_methods(module, names)
  for name in names:gmatch "%S+" do
    Room[name] = function(room, ...)
      if getmetatable(room) ~= METATABLE then
        error("call it with a colon, as room:" .. name .. "(...)", 2)
      end
      return module[name](...)
    end
  end
end
add_methods(java, FROM_JAVA)
add_methods(timers, "after every cancel sleep")

local function open(name, id, options, format)
  use(format == 1 and "determinism" or "mending")
  local showing = format > 1 and use "showing"
  if showing then
    add_methods(showing, showing.METHODS)
  end
  local kind = use("kinds").load(name)
  local room = setmetatable({ id = id, options = options or {} }, METATABLE)
  local setup = host.module "room setup"
  local snapshots = kind.save and use("snapshot/format" .. format)(kind, room) or {}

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
      handler(room, { sent = sent, reply = reply, failure = code and use("failures").new(code, reason, message) })
    end)
  end
  for hook in ("on_join on_drop on_reconnect on_leave on_input on_tick on_close view view_for weight"):gmatch "%S+" do
    if kind[hook] then
      local f = kind[hook]
      if hook:find "^view" or hook == "weight" then
        f = showing and (hook == "weight" and showing.weight or showing.view)(f) or f
        f = snapshots.view and snapshots.view(f) or f
      end
      setup.hook(hook, bound(f))
    end
  end
  if snapshots.save then
    setup.snapshots(snapshots.save, snapshots.restore)
  end
  if snapshots.on_created then
    setup.hook("on_created", snapshots.on_created)
  end
  if kind.on_create then
    kind.on_create(room, room.options)
  end
end

return { open = open }
