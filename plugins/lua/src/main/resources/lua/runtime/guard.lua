-- Limits a callback's time and a VM's memory, by a hook that runs every so many instructions.
local use = ...
local tasks, host, profile = use "tasks", use "host", use "profile"

local call_java, sethook = use("std").call_java, use("std").debug.sethook
local collectgarbage, error, setmetatable, running = collectgarbage, error, setmetatable, coroutine.running

local INSTRUCTIONS <const> = 10000
local IS_OVERDUE <const> = -4
local RESTART_CLOCK <const> = -5

local guard = {}
local hooked = setmetatable({}, { __mode = "k" })
local most_kilobytes = profile.max_memory and profile.max_memory / 1024 or math.huge
local raise_kilobytes = math.huge
local started, was_large
-- While a task is being interrupted: why.
local interruption

local function is_over(kilobytes)
  -- Garbage isn't held against the script.
  return (collectgarbage "count" or 0) > kilobytes and collectgarbage() and collectgarbage "count" > kilobytes
end

local function abort(reason, message)
  tasks.halted = true
  host.command(host.ABORT, 0, 0, 0, 0, 0, reason)
  return message
end

local function check_memory()
  if not tasks.halted and is_over(most_kilobytes) then
    return abort("out_of_memory", "the script is over plugins.lua.max_memory")
  end
end

local function check_time()
  if profile.max_memory and call_java(IS_OVERDUE, 0, "") then
    local message = "the callback has run for longer than plugins.lua.max_run_time"
    return profile.is_room and abort("script_timeout", message) or message
  end
end

local function hook()
  interruption = interruption or check_memory() or check_time()
  -- Raising at every instruction gets out of any loop of pcalls.
  sethook(hook, "", interruption and 1 or INSTRUCTIONS)
  if interruption then
    error(interruption, 2)
  elseif is_over(raise_kilobytes) then
    error("not enough memory", 0)
  end
end

local function watch(thread)
  hooked[thread] = true
  sethook(thread, hook, "", INSTRUCTIONS)
  return thread
end

-- A few instructions can take a lot of memory, so the end of each collection brings a check too.
local Sentinel = {}
function Sentinel.__gc()
  setmetatable({}, Sentinel)
  if hooked[running()] then
    sethook(hook, "", 1)
  end
end

local function guard_coroutines()
  local create, wrap, xpcall, type = coroutine.create, coroutine.wrap, xpcall, type

  function coroutine.create(f) -- luacheck: ignore 122
    return watch(create(f))
  end

  function coroutine.wrap(f) -- luacheck: ignore 122
    return wrap(type(f) ~= "function" and f or function(...)
      watch(running())
      return f(...)
    end)
  end

  -- The handler of an error that a hook raises would run with no hook.
  function _G.xpcall(f, handler, ...)
    return xpcall(f, function(raised)
      return interruption and raised or handler(raised)
    end, ...)
  end
end

local function guard_repetition()
  local rep, tonumber, tostring = string.rep, tonumber, tostring
  function string.rep(text, count, separator) -- luacheck: ignore 122
    local bytes = (#tostring(text) + #tostring(separator or "") + 0.0) * (tonumber(count) or 0)
    if bytes > math.min(most_kilobytes, raise_kilobytes) * 1024 then
      error("not enough memory", 0)
    end
    return rep(text, count, separator)
  end
end

local function after_event()
  interruption = nil
  check_memory()
  local bytes = collectgarbage "count" * 1024 // 1
  local is_large = profile.gc_warn_size and bytes > profile.gc_warn_size
  if is_large or was_large then
    was_large = is_large
    host.command(host.SIZE, is_large and bytes or 0, 0, 0, 0, 0, "")
  end
end

function guard.start()
  started = true
  tasks.on_create, host.after_event = watch, after_event
  local report = tasks.on_error
  function tasks.on_error(task, raised)
    report(task, interruption or raised)
    if interruption then
      interruption = nil
      call_java(RESTART_CLOCK, 0, "")
    end
  end
  guard_coroutines()
  guard_repetition()
  setmetatable({}, Sentinel)
end

-- Past this, code gets an error that it can catch, and the VM lives on.
function guard.limit_memory(bytes)
  raise_kilobytes = bytes / 1024
  if not started then
    guard.start()
    watch(running())
  end
end

return guard
