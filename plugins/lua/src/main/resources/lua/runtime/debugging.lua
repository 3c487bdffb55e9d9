-- The `debug` protocol, which every service answers, and the figures that it reports.
local use = ...
local skynet, node = require "skynet", use("messages").node

local ENDLESS_SECONDS <const> = 5

local commands = {}
local debugging = { commands = commands, mqlen = node.backlog }
local describe

function debugging.info_func(f)
  describe = f
end

function debugging.endless()
  return node.event_seconds() > ENDLESS_SECONDS
end

local FIGURES = { mqlen = "backlog", message = "events", cpu = "busy_seconds", time = "event_seconds" }

function debugging.stat(what)
  if FIGURES[what] then
    return node[FIGURES[what]]()
  end
  return what == "endless" and debugging.endless() and 1 or 0
end

function commands.PING()
  skynet.ret()
end

function commands.MEM()
  skynet.retpack(collectgarbage "count")
end

function commands.GC()
  local kilobytes, began = collectgarbage "count", skynet.time()
  collectgarbage()
  local left, seconds = collectgarbage "count", skynet.time() - began
  skynet.error(("GC %.2f Kb -> %.2f Kb, cost %.2f sec"):format(kilobytes, left, seconds))
  skynet.ret()
end

function commands.STAT()
  skynet.retpack { task = skynet.task(), mqlen = node.backlog(), cpu = node.busy_seconds(), message = node.events() }
end

function commands.TASK(query)
  local stacks = {}
  skynet.retpack(skynet.task(query or stacks) or not query and stacks or nil)
end

function commands.UNIQTASK()
  skynet.retpack(skynet.uniqtask())
end

function commands.KILLTASK(name)
  local killed = skynet.killthread(name)
  skynet.error("Kill", killed or tostring(name) .. " : Not found")
  skynet.ret(killed and "" or skynet.pack "Not found")
end

function commands.INFO(...)
  if describe then
    return skynet.retpack(describe(...))
  end
  skynet.retpack(nil)
end

function commands.SUPPORT(name)
  local protocol = name == "debug" and debugging.protocol or use("messages").protocols[name]
  skynet.retpack(protocol ~= nil and protocol.dispatch ~= nil)
end

-- It is never answered, so the call fails when the service ends.
function commands.LINK()
  skynet.response()
end

commands.EXIT = skynet.exit

-- skynet sends this to fail the calls to a service that is gone. Tactus has failed them already.
commands.TERM = commands.PING

debugging.protocol = {
  name = "debug",
  id = skynet.PTYPE_DEBUG,
  pack = skynet.pack,
  unpack = skynet.unpack,
  dispatch = function(_, _, name, ...)
    local command = commands[name] or error("Tactus has no debug command " .. tostring(name), 0)
    command(...)
  end,
}

return debugging
