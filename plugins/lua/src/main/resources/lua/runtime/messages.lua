-- Messages between services: protocols, addresses, calls and their answers.
local use = ...
local host, tasks, packing = use "host", use "tasks", use "pack"
local join, later = use "join", use("std").later

local node = host.module "service" or error("services and skynet's API can't be used in a room", 0)
local command, run, take = host.command, tasks.run, tasks.take
local require_task, new_session, await = tasks.require_task, tasks.new_session, tasks.await
local type, error, POST = type, error, host.POST

local messages = { node = node, self = node.self() }
local self = messages.self

-- By name and by id: { name, id, pack, unpack, dispatch }.
local protocols = {}
messages.protocols = protocols

function messages.pack(...)
  local bytes = packing.pack(...)
  return bytes, #bytes
end

protocols.lua = { name = "lua", id = 10, pack = messages.pack, unpack = packing.unpack }
protocols[10] = protocols.lua

function messages.text_of(address)
  return type(address) == "number" and string.format(":%08x", address) or tostring(address)
end

-- The handle that a name or ":hex" stands for, if any.
local function resolve(address)
  if type(address) == "number" then
    return address
  elseif type(address) ~= "string" then
    error("dest address type (" .. type(address) .. ") must be a string or number.", 3)
  end
  return tonumber(address:match "^:(%x+)$" or "", 16) or node.find(address)
end

messages.resolve = resolve

-- Caches the last live handle, since each check costs a call into Java.
local seen, seen_in

local function is_alive(handle)
  if handle ~= seen or seen_in ~= host.batch then
    seen = node.is_alive(handle) and handle
    seen_in = seen and host.batch
  end
  return handle == seen
end

-- Returns whether anyone has that address. With a session in `awaited`, the answer goes to that.
function messages.post(address, id, bytes, session, source, awaited)
  local handle = resolve(address)
  if not handle or handle == address and not is_alive(handle) then
    return false
  end
  command(POST, handle, source or self, session or 0, awaited or 0, id, bytes or "")
  return true
end

-- Java's messages have no source.
function messages.can_answer(source)
  return source == 0 or node.is_alive(source)
end

-- Returns true and the reply's bytes; or false and a packed code, reason and message.
function messages.call(address, id, bytes)
  local task, handle = require_task(), resolve(address)
  if not handle then
    return false, packing.pack(503, "no_service", "There is no service " .. address .. ".")
  end
  local session = new_session()
  command(POST, handle, self, session, session, id, bytes or "")
  return await(task, session)
end

function messages.log(...)
  node.log(join(" ", ...))
end

tasks.on_unanswered = later("message_errors", "on_unanswered")
messages.on_unknown = later("message_errors", "on_unknown")

local function deliver(id, session, source, bytes)
  local protocol = protocols[id]
  if not protocol and id == 9 then
    protocol = use("debugging").protocol
  end
  local handler = protocol and (protocol.intercept or protocol.dispatch)
  if handler then
    return handler(session, source, protocol.unpack(bytes, #bytes))
  end
  return messages.on_unknown(session, source, bytes, #bytes, protocol and protocol.name or id)
end

function host.on_message(id, session, source, ticket, bytes)
  local task = take()
  task.ticket, task.session, task.source = ticket, session, source
  run(task, deliver, id, session, source, bytes)
end

return messages
