-- The VM's side of the line to Java: events in, and commands and function calls out.
--
-- A command needs no answer, so commands gather and leave together, when the event is over or
-- before the next function call. Vm.java is the other side.
local use = ...
local tasks, packing = use "tasks", use "pack"

local call_java, traceback = use("std").call_java, use("std").debug.traceback
local pack, unpack, ahead = packing.pack, packing.unpack, packing.ahead
local spack, concat, type, select, error = string.pack, table.concat, type, select, error
local setmetatable, getmetatable, tostring, pcall = setmetatable, getmetatable, tostring, pcall
local run, take, resume, drain = tasks.run, tasks.take, tasks.resume, tasks.drain

local MESSAGE <const> = 1
local RESUME <const> = 2
local CALLBACK <const> = 3
local FLUSH <const> = -2
local FIND_FUNCTION <const> = -3
local MOST_COMMANDS <const> = 256

local host = { REPLY = 1, FAIL = 2, POST = 3, TIMER = 4, SIZE = 5, ABORT = 6 }
local commands, gathered = {}, 0
local callbacks, last_callback = {}, 0
local handles = {}

-- Counts the flushes, so that a command can be added to only while it is still here.
host.batch = 0

local function take_commands()
  if gathered > 0 then
    local bytes = gathered == 1 and commands[1] or concat(commands, "", 1, gathered)
    for i = 1, gathered do
      commands[i] = false
    end
    gathered, host.batch = 0, host.batch + 1
    return bytes
  end
end

local function command(code, a, b, c, d, e, bytes)
  if gathered == MOST_COMMANDS then
    call_java(FLUSH, 0, "", take_commands())
  end
  commands[gathered + 1] = spack("<BjjjjBs4", code, a, b, c, d, e, bytes)
  gathered = gathered + 1
end

host.command = command

-- A failure that its sender may see: { code, reason, msg }.
local Failure = {
  __tostring = function(failure)
    return failure.code .. " " .. failure.reason .. ": " .. failure.msg
  end,
}

function host.failure(code, reason, message)
  return setmetatable({ code = code, reason = reason, msg = message or reason }, Failure)
end

function host.is_failure(value)
  return getmetatable(value) == Failure
end

-- Raises a failure that Java has described. One with no code is a mistake in the script.
function host.raise(code, reason, message)
  error(code and host.failure(code, reason, message) or message, 3)
end

function host.reply(ticket, bytes)
  command(host.REPLY, ticket, 0, 0, 0, 0, bytes)
end

function host.fail(ticket, code, reason, message, stack)
  command(host.FAIL, ticket, 0, 0, 0, 0, pack(code, reason, message, stack))
end

function host.describe(raised)
  local ok, text = pcall(tostring, raised)
  return ok and text or "an error that has no text"
end

function tasks.on_error(task, raised)
  if host.is_failure(raised) and task.ticket then
    host.fail(task.ticket, raised.code, host.describe(raised.reason), host.describe(raised.msg))
  else
    host.on_error(task.ticket or 0, host.describe(raised), traceback(task.thread))
  end
end

function host.on_error(ticket, message, stack)
  host.fail(ticket, nil, nil, message, stack)
end

-- Lets Java call a function, until `release`. Returns what stands for it among arguments.
function host.callback(f)
  if not handles[f] then
    last_callback = last_callback + 1
    callbacks[last_callback] = f
    handles[f] = setmetatable({ last_callback }, packing.HANDLE)
  end
  return handles[f]
end

function host.release(f)
  callbacks[handles[f][1]], handles[f] = nil, nil
end

local function answer(task, f, bytes)
  if task.ticket then
    local results = pack(f(unpack(bytes)))
    host.reply(task.ticket, results)
    task.ticket = false
  else
    f(unpack(bytes))
  end
end

local function with_handles(count, value, ...)
  if count > 0 then
    return type(value) == "function" and host.callback(value) or value, with_handles(count - 1, ...)
  end
end

local function results_of(ok, ...)
  if not ok then
    host.raise(...)
  end
  return ...
end

local function find_function(module, name)
  local id, is_async = call_java(FIND_FUNCTION, 0, pack(module, name))
  return id and function(...)
    local arguments = pack(with_handles(select("#", ...), ...))
    if not is_async then
      return results_of(call_java(id, 0, arguments, take_commands()))
    end
    local task, session = tasks.require_task(), tasks.new_session()
    results_of(call_java(id, session, arguments, take_commands()))
    local ok, bytes = tasks.await(task, session)
    return results_of(ok, unpack(bytes))
  end
end

-- The functions of one of Java's modules, or nil if this VM has no such module.
function host.module(module)
  return call_java(FIND_FUNCTION, 0, pack(module)) and setmetatable({}, {
    __index = function(functions, name)
      local found = type(name) == "string" and find_function(module, name) or nil
      functions[name] = found
      return found
    end,
  }) or nil
end

-- If there is a `count`, it and the rest are what the bytes unpack to.
function host.dispatch(event, a, b, c, ticket, bytes, count, first, second, third, fourth)
  ahead[1], ahead[2], ahead[3], ahead[4], ahead[5], ahead[6] = count and bytes, count, first, second, third, fourth
  if event == MESSAGE then
    host.on_message(a, b, c, ticket ~= 0 and ticket, bytes)
  elseif event == RESUME then
    resume(a, b == 1, bytes)
  elseif event == CALLBACK then
    local task = take()
    task.ticket = ticket ~= 0 and ticket
    run(task, answer, task, callbacks[a], bytes)
  else
    tasks.close_all()
    use("std").hang_up()
    return take_commands()
  end
  drain()
  if host.after_event then
    host.after_event()
  end
  return take_commands()
end

return host
