-- The rest of skynet's API: what a service that only calls and answers never loads.
local use = ...
local tasks, messages = use "tasks", use "messages"

local node, protocols, call, post = messages.node, messages.protocols, messages.call, messages.post
local protocol_of = messages.protocol_of

local skynet = {
  PTYPE_TEXT = 0,
  PTYPE_RESPONSE = 1,
  PTYPE_MULTICAST = 2,
  PTYPE_CLIENT = 3,
  PTYPE_SYSTEM = 4,
  PTYPE_HARBOR = 5,
  PTYPE_SOCKET = 6,
  PTYPE_ERROR = 7,
  PTYPE_QUEUE = 8,
  PTYPE_DEBUG = 9,
  PTYPE_LUA = 10,
  PTYPE_SNAX = 11,
  PTYPE_TRACE = 12,
  genid = tasks.new_session,
  pcall = pcall,
}

function skynet.register_protocol(protocol)
  local name, id = protocol.name, protocol.id
  assert(type(name) == "string" and math.type(id) and id >= 0 and id <= 255, "a protocol needs a name and an id")
  assert(not protocols[name] and not protocols[id], "that protocol is registered")
  protocols[name], protocols[id] = protocol, protocol
end

function skynet.init(f)
  local inits = tasks.current.inits
  if inits then
    inits[#inits + 1] = f
  else
    f()
  end
end

function skynet.localname(name)
  return node.find(name)
end

function skynet.newservice(...)
  local ok, handle = pcall(use("lifetime").launch_and_wait, ...)
  return not ok and error("call failed", 2) or handle
end

function skynet.rawcall(address, name, message)
  local ok, bytes = call(address, protocol_of(name).id, message)
  if not ok then
    use("message_errors").raise(address, bytes)
  end
  return bytes, #bytes
end

function skynet.rawsend(address, name, message)
  return post(address, protocol_of(name).id, message) and 0 or nil
end

function skynet.yield()
  return use("timeouts").sleep(0)
end

-- A message is a string here, so there is nothing to copy or to free.
function skynet.tostring(message)
  return message or ""
end

function skynet.trash() end

local started_millis

function skynet.starttime()
  started_millis = started_millis or node.started_millis()
  return started_millis // 1000
end

-- Counted from the whole second of `starttime`.
function skynet.now()
  local from = skynet.starttime() * 100
  return started_millis // 10 - from + node.uptime() // 10000000
end

function skynet.time()
  return skynet.starttime() + skynet.now() / 100
end

function skynet.hpc()
  return node.uptime()
end

function skynet.getenv(key)
  return node.getenv(key)
end

function skynet.setenv(key, value)
  assert(node.setenv(key, tostring(value)), "Can't setenv exist key : " .. key)
end

function skynet.memlimit(bytes)
  use("guard").limit_memory(bytes)
  messages.log(("Set memory limit to %.2f M"):format(bytes / 2 ^ 20))
end

local LATER = {
  timeout = "timeouts",
  sleep = "timeouts",
  response = "responses",
  ignoreret = "responses",
  redirect = "responses",
  context = "responses",
  dispatch_unknown_request = "responses",
  uniqueservice = "unique",
  queryservice = "unique",
  request = "requests",
  task = "inspection",
  uniqtask = "inspection",
  killthread = "inspection",
  trace_timeout = "inspection",
  stat = "debugging",
  mqlen = "debugging",
  endless = "debugging",
  info_func = "debugging",
}

return function(name)
  return skynet[name] or LATER[name] and use(LATER[name])[name]
end
