-- Accepts connections for a watchdog. Java cuts the frames, and forwards those that have an agent.
local use = ...
local skynet, sockets = require "skynet", use "sockets"

local java, on = sockets.java, sockets.on

local listener, watchdog, max_clients
-- By fd, until the watchdog has heard of their end: { is_reading }.
local clients, count = {}, 0

local function report(...)
  skynet.send(watchdog, "lua", "socket", ...)
end

local function finish(fd, failure)
  if clients[fd] then
    clients[fd], count = nil, count - 1
    java.unforward(fd)
    if failure then
      report("error", fd, failure)
    else
      report("close", fd)
    end
  end
end

function on.accept(_, fd, address)
  if count >= max_clients then
    sockets.abort(fd)
  else
    clients[fd], count = {}, count + 1
    report("open", fd, address)
  end
end

function on.data(fd, frame)
  report("data", fd, frame)
end

function on.backlog(fd, kib)
  report("warning", fd, kib)
end

on.ended, on.closed = finish, finish

local function client_of(fd)
  return clients[fd] or error("the gate has no connection " .. tostring(fd), 0)
end

local function read(fd)
  local client = client_of(fd)
  if not client.is_reading then
    client.is_reading = true
    if not java.start_frames(fd) then
      finish(fd)
    end
  end
end

local commands = {}

function commands.open(source, conf)
  assert(not listener, "the gate is open")
  local address, port = conf.address or "0.0.0.0", assert(conf.port, "the gate needs a port")
  watchdog, max_clients = conf.watchdog or source, conf.maxclient or 1024
  skynet.error("Listen on " .. address .. ":" .. port)
  listener, address, port = sockets.listen(address, port, conf.backlog)
  java.start(listener)
  return address, port
end

function commands.close()
  sockets.close((assert(listener, "the gate isn't open")))
  java.await_closed(listener)
end

function commands.forward(source, fd, client, agent)
  client_of(fd)
  java.forward(fd, use("messages").resolve(agent or source) or error("there is no service " .. agent), client or 0)
  read(fd)
end

function commands.accept(_, fd)
  java.unforward(fd)
  read(fd)
end

function commands.kick(_, fd)
  sockets.close(fd)
  if clients[fd] and not clients[fd].is_reading then
    finish(fd)
  end
end

skynet.dispatch("lua", function(_, source, name, ...)
  local command = commands[name] or error("the gate has no command " .. tostring(name))
  skynet.retpack(command(source, ...))
end)
