-- skynet's TCP sockets: reads that wait, over the events that Java delivers.
local use = ...
local sockets, tasks, Buffer = use "sockets", use "tasks", use "buffer"

local java, on, log = sockets.java, sockets.on, use("messages").log

-- With this much unread and nobody waiting, the peer is held back.
local PAUSE_SIZE <const> = 128 * 1024

local socket = { listen = sockets.listen, write = sockets.write, lwrite = sockets.write }

-- By fd, those that this service has started: { fd, connected, buffer, is_ready, ... }.
local started = {}
local close_handlers = {}

local function find(fd)
  return started[fd] or error("socket " .. tostring(fd) .. " is closed, or this service hasn't started it", 3)
end

-- Waits for the end of the stream, or until `is_ready` is true of a chunk that has come.
local function wait(s, is_ready)
  if s.is_ready then
    error("another coroutine is reading socket " .. s.fd, 3)
  elseif s.connected then
    tasks.require_task()
    if s.paused then
      s.paused = false
      java.resume(s.fd)
    end
    s.is_ready = is_ready
    tasks.wait(s)
    s.is_ready = nil
  end
end

local function always()
  return true
end

local function never()
  return false
end

local function disconnect(s)
  s.connected = false
  tasks.wake(s)
end

function on.data(fd, chunk)
  local s = started[fd]
  if not (s and s.connected) then
    return
  end
  s.buffer:add(chunk)
  if s.is_ready and s.is_ready(chunk) then
    tasks.wake(s)
  elseif s.limit and s.buffer.size > s.limit then
    log(string.format("socket buffer overflow: fd=%d size=%d", fd, s.buffer.size))
    sockets.close(fd)
    disconnect(s)
    return
  end
  if s.buffer.size > PAUSE_SIZE and not s.is_ready then
    socket.pause(fd)
  end
end

function on.ended(fd)
  if started[fd] then
    disconnect(started[fd])
  end
  local handler = close_handlers[fd]
  close_handlers[fd] = nil
  if handler then
    handler(fd)
  end
end

function on.closed(fd, failure)
  if failure and started[fd] and started[fd].connected then
    log("socket: error on", fd, failure)
  end
  on.ended(fd)
end

function on.accept(listener, fd, address)
  local s = started[listener]
  if s and s.on_accept then
    s.on_accept(fd, address)
  else
    sockets.close(fd)
  end
end

function on.backlog(fd, kib)
  local s = started[fd]
  if s and s.on_warning then
    s.on_warning(fd, kib)
  elseif s then
    log(string.format("WARNING: %d K bytes need to send out (fd = %d)", kib, fd))
  end
end

function socket.start(fd, on_accept)
  if started[fd] then
    error("socket is not closed", 2)
  elseif not java.start(fd) then
    return nil, "invalid socket"
  end
  fd = math.tointeger(fd)
  started[fd] = { fd = fd, connected = true, buffer = Buffer.new(), on_accept = on_accept }
  return fd
end

function socket.open(address, port)
  local fd, failure = sockets.connect(address, port)
  if not fd then
    return nil, failure
  end
  return socket.start(fd)
end

function socket.read(fd, count)
  local s = find(fd)
  if count and (not math.tointeger(count) or count < 0) then
    error("can't read " .. tostring(count) .. " bytes", 2)
  end
  local least = count or 1
  if s.buffer.size < least then
    wait(s, function()
      return s.buffer.size >= least
    end)
  end
  if s.buffer.size < least then
    return false, s.buffer:take()
  end
  return s.buffer:take(count)
end

function socket.readall(fd)
  local s = find(fd)
  if not s.connected and s.buffer.size == 0 then
    return false
  end
  wait(s, never)
  return s.buffer:take()
end

function socket.readline(fd, separator)
  local s = find(fd)
  separator = separator or "\n"
  local line = s.buffer:take_line(separator)
  if not line then
    -- Only each new chunk is searched, with the bytes before it in which a separator could begin.
    local window = s.buffer.text
    wait(s, function(chunk)
      window = window:sub(-#separator) .. chunk
      return window:find(separator, 1, true)
    end)
    line = s.buffer:take_line(separator)
  end
  if not line then
    return false, s.buffer:take()
  end
  return line
end

-- The big-endian number in a string of one to four bytes.
function socket.header(bytes)
  if #bytes < 1 or #bytes > 4 then
    error("Invalid read " .. bytes, 2)
  end
  return (string.unpack(">I" .. #bytes, bytes))
end

function socket.block(fd)
  local s = started[fd]
  if s and s.buffer.size == 0 then
    wait(s, always)
  end
  return s ~= nil and s.connected
end

function socket.close(fd)
  local s = started[fd]
  sockets.close(fd)
  if s then
    local was_connected = s.connected
    started[fd] = nil
    disconnect(s)
    if was_connected and coroutine.isyieldable() then
      java.await_closed(fd)
    end
  end
end

function socket.close_fd(fd)
  assert(not started[fd], "Use socket.close instead")
  sockets.close(fd)
end

function socket.shutdown(fd)
  if started[fd] then
    sockets.abort(fd)
  end
end

function socket.abandon(fd)
  local s = started[fd]
  if s then
    java.release(fd)
    started[fd], close_handlers[fd] = nil, nil
    disconnect(s)
  end
end

function socket.pause(fd)
  local s = started[fd]
  if s and not s.paused then
    s.paused = true
    java.pause(fd)
  end
end

function socket.invalid(fd)
  return started[fd] == nil
end

function socket.disconnected(fd)
  return started[fd] and not started[fd].connected
end

function socket.limit(fd, bytes)
  find(fd).limit = bytes
end

function socket.warning(fd, handler)
  find(fd).on_warning = handler
end

function socket.onclose(fd, handler)
  close_handlers[fd] = handler
end

for name in ("udp udp_connect udp_listen udp_dial udp_address sendto bind stdin netstat resolve"):gmatch "%S+" do
  socket[name] = function()
    error("socket." .. name .. " is a part of skynet that Tactus doesn't have yet", 2)
  end
end

return socket
