-- What skynet.socket and the gate share. SocketFunctions.java is the other side.
local use = ...
local host, messages, profile = use "host", use "messages", use "profile"

local java, command, unpack = host.module "socket", host.command, use("pack").unpack
local type, error = type, error

local PROTOCOL <const> = 6
local EVENTS = { "data", "ended", "closed", "accept", "backlog", "unwritable" }
local MOST_REMEMBERED <const> = 16384

-- `on` has a handler for each event, which gets the fd first.
local on = {}
local sockets = { java = java, on = on }

local function require_leave()
  if not profile.allow.sockets then
    error("sockets need plugins.lua.allow.sockets", 4)
  end
end

-- From a host and a port, or from "host:port" or "[host]:port".
local function split(address, port)
  require_leave()
  local name = address
  if port == nil then
    name, port = tostring(address):match "^%[?(.-)%]?:(%d+)$"
  end
  port = math.tointeger(tonumber(port))
  if type(name) ~= "string" or not port or port < 0 or port > 65535 then
    error("Invalid address " .. tostring(address) .. ": it needs a host, and a port from 0 to 65535", 3)
  end
  return name, port
end

function sockets.listen(address, port, backlog)
  address, port = split(address, port)
  local fd, bound, bound_port = java.listen(address == "" and "0.0.0.0" or address, port, backlog or 1024)
  if not fd then
    error(string.format("Listen error on %s:%d: %s", address, port, bound), 2)
  end
  return fd, bound, bound_port
end

function sockets.connect(address, port)
  return java.connect(split(address, port))
end

-- Java is asked about an fd once. After that a write is a command, which costs no call.
local writable, remembered = {}, 0

function on.unwritable(fd)
  writable[fd] = nil
end

function sockets.write(fd, data)
  if type(data) ~= "string" then
    data = type(data) == "table" and table.concat(data)
      or type(data) == "number" and tostring(data)
      or error("a socket takes a string or a list of strings, not " .. type(data), 2)
  end
  if not writable[fd] then
    if not java.is_writable(fd) then
      return false
    elseif remembered == MOST_REMEMBERED then
      writable, remembered = {}, 0
    end
    writable[fd], remembered = true, remembered + 1
  end
  command(host.POST, -fd, 0, 0, 0, PROTOCOL, data)
  return true
end

function sockets.close(fd)
  java.close(fd)
  writable[fd] = nil
end

function sockets.abort(fd)
  java.abort(fd)
  writable[fd] = nil
end

local protocol = { name = "socket", id = PROTOCOL }

function protocol.unpack(bytes)
  return bytes
end

function protocol.dispatch(fd, event, bytes)
  local name = EVENTS[event]
  if name == "data" then
    return on.data(fd, bytes)
  elseif name == "closed" then
    writable[fd] = nil
  end
  return on[name](fd, unpack(bytes))
end

messages.protocols.socket, messages.protocols[PROTOCOL] = protocol, protocol

return sockets
