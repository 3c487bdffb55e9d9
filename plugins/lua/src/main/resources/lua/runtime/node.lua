-- The part of the tactus module that only a service has.
local use = ...
local host, tasks, packing = use "host", use "tasks", use "pack"
local messages, service, later = use "messages", use "service", use("std").later

local lua = messages.protocols.lua
local methods = {}

local FROM_JAVA = " route public_route http_route fetch push push_to_all kick gate"
  .. " subscribe unsubscribe publish now secret hand_over "
local TIMERS = " after every cancel sleep "

local function answer(task, ...)
  if task.ticket then
    host.reply(task.ticket, packing.pack(...))
  end
  task.ticket = false
end

-- A method that has no handler here is left to skynet.dispatch.
local function intercept(session, source, method, ...)
  if methods[method] then
    answer(tasks.current, methods[method](...))
  elseif lua.dispatch then
    lua.dispatch(session, source, method, ...)
  else
    error(use("failures").new(404, "no_method", "The service has no handler for '" .. tostring(method) .. "'."))
  end
end

local function run_last(handler, reason)
  tasks.is_stopping = true
  local is_over
  local _ <close> = setmetatable({}, {
    __close = function(_, raised)
      if not is_over and raised == nil then
        host.module("system").log("warn", "A stop handler of " .. SERVICE_NAME .. " waited, and so never finished")
      end
    end,
  })
  handler(reason)
  is_over = true
end

local function add_services(tactus)
  tactus.self = messages.self
  tactus.exit, tactus.launch = later("lifetime", "exit"), later("lifetime", "launch_and_wait")

  function tactus.on(method, handler)
    assert(not methods[method], "the service already has a handler for that method")
    methods[method], lua.intercept = handler, intercept
  end

  function tactus.keyed(type_name, key)
    key = math.type(key) == "integer" and tostring(key) or key
    -- A key often comes from a player. Java refuses an empty one with a 400, as it does any bad key.
    return { type = type_name, key = type(key) == "string" and utf8.len(key) and key or "" }
  end

  function tactus.call(address, ...)
    if type(address) == "table" then
      return messages.node.call_keyed(address.type, address.key, packing.pack(...))
    end
    local ok, bytes = messages.call(address, lua.id, packing.pack(...))
    if not ok then
      local code, reason, message = packing.unpack(bytes)
      -- Only skynet's errors tell a service that was never there from one that has ended.
      use("failures").raise(code, code == 503 and reason == "no_service" and "gone" or reason, message)
    end
    return packing.unpack(bytes)
  end

  function tactus.send(address, ...)
    if type(address) == "table" then
      return messages.node.send_keyed(address.type, address.key, packing.pack(...))
    end
    return messages.post(address, lua.id, packing.pack(...))
  end

  function tactus.register(name)
    if not messages.node.name(name, messages.self) then
      error(use("failures").new(409, "name_taken", "The name '" .. name .. "' is taken."))
    end
  end

  -- As Java's Matchmaking.terms: the matchmaker finds the service and the method by one name.
  function tactus.match_terms(kind, decide)
    local name = "match-terms:" .. kind
    tactus.on(name, function(ticket)
      return decide(ticket.player, ticket.terms) or ticket.terms
    end)
    tactus.register(name)
  end

  function tactus.on_event(name, handler)
    if name == "stop" then
      table.insert(service.on_stop, function(reason)
        run_last(handler, reason)
      end)
    else
      host.module("node").on_event(name, handler)
    end
  end
end

-- Few services use all of these, so each is loaded when it is first named.
local function find(tactus, name)
  local word = " " .. tostring(name) .. " "
  local found = FROM_JAVA:find(word, 1, true) and host.module("node")[name]
    or TIMERS:find(word, 1, true) and use("timers")[name]
    or name == "rooms" and host.module "rooms"
    or name == "store" and use "store"
  if found then
    tactus[name] = found
    return found
  end
end

local function add_to(tactus)
  add_services(tactus)
  tactus.fork = tasks.fork
  setmetatable(tactus, { __index = find })
end

return { add_to = add_to }
