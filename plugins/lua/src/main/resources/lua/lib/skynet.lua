-- skynet's API. What few services need is loaded when it is first named.
local use = ...
local host, tasks, packing = use "host", use "tasks", use "pack"
local messages, service = use "messages", use "service"

local protocols, call, post = messages.protocols, messages.call, messages.post
local reply, error = host.reply, error

local PTYPE_DEBUG <const> = 9

local skynet = {
  pack = messages.pack,
  packstring = packing.pack,
  unpack = packing.unpack,
  address = messages.text_of,
  error = messages.log,
  wait = tasks.wait,
  wakeup = tasks.wake,
  fork = tasks.fork,
  exit = use("std").later("lifetime", "exit"),
}

local function protocol_of(name)
  return protocols[name]
    or (name == "debug" or name == PTYPE_DEBUG) and use("debugging").protocol
    or error("there is no protocol " .. tostring(name), 3)
end

messages.protocol_of = protocol_of

function skynet.dispatch(name, handler)
  local protocol = protocol_of(name)
  local previous = protocol.dispatch
  protocol.dispatch = handler or previous
  return previous
end

function skynet.start(f)
  service.on_start = f
end

function skynet.self()
  return messages.self
end

function skynet.call(address, name, ...)
  local protocol = protocols[name] or protocol_of(name)
  local ok, bytes = call(address, protocol.id, protocol.pack(...))
  if not ok then
    use("message_errors").raise(address, bytes)
  end
  return protocol.unpack(bytes, #bytes)
end

function skynet.send(address, name, ...)
  local protocol = protocol_of(name)
  return post(address, protocol.id, (protocol.pack(...))) and 0 or nil
end

function skynet.ret(message)
  local task = tasks.current
  local ticket, session = task.ticket, task.session
  if not session then
    error("No session", 2)
  end
  task.ticket, task.session = false, false
  if not ticket then
    return false
  end
  reply(ticket, message or "")
  -- Asking whether the caller is still there is worth its cost only after a wait.
  return not task.awaits or messages.can_answer(task.source)
end

function skynet.retpack(...)
  return skynet.ret(packing.pack(...))
end

return setmetatable(skynet, {
  __index = function(_, name)
    local found = use "extras"(name)
    skynet[name] = found
    return found
  end,
})
