-- The VM's interface to Java: events in, and commands and function calls out.
--
-- A command needs no answer, so commands gather and leave together, when the event is over or
-- before the next function call. Vm.java is the other side.
local use = ...
local tasks, packing = use "tasks", use "pack"

local call_java = use("std").call_java
local pack, unpack, ahead = packing.pack, packing.unpack, packing.ahead
local spack, concat, type, select, setmetatable = string.pack, table.concat, type, select, setmetatable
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

function host.reply(ticket, bytes)
  command(host.REPLY, ticket, 0, 0, 0, 0, bytes)
end

tasks.on_error = use("std").later("failures", "report")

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
    use("failures").raise(...)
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

local collectgarbage = collectgarbage
function host.memory()
  return collectgarbage "count" * 1024 // 1 | 0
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
    use("lifetime").close_tasks()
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
