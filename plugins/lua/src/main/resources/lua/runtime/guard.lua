-- Limits a callback's time and a VM's memory, by a hook that runs every so many instructions.
local use = ...
local tasks, host, profile, std = use "tasks", use "host", use "profile", use "std"

local call_java, sethook, getinfo = std.call_java, std.debug.sethook, std.debug.getinfo
local collectgarbage, error, setmetatable, running = collectgarbage, error, setmetatable, coroutine.running
local type, next, rawget, pcall = type, next, rawget, pcall

local INSTRUCTIONS <const> = 10000
local STEPS <const> = 1 << 24
local MOST_RESTARTS <const> = 3
local IS_OVERDUE <const> = -4
local RESTART_CLOCK <const> = -5

local WEAK = { __mode = "k" }
local hooked = setmetatable({}, WEAK)
-- By thread: what a hook last raised in it. Lua runs no hook there until that error is caught.
local cut = setmetatable({}, WEAK)
local guard = { cut = cut }

local most_kilobytes = profile.max_memory_bytes and profile.max_memory_bytes / 1024 or math.huge
local raise_kilobytes = math.huge
local started, was_large, is_aborted
-- While a task is being interrupted: why, and how many more instructions the runtime's code gets.
local interruption, spare
local restarts, steps = 0, 0

local function is_over(kilobytes)
  -- Collects first, so that garbage doesn't count towards the limit.
  return (collectgarbage "count" or 0) > kilobytes and collectgarbage() and collectgarbage "count" > kilobytes
end

local function abort(reason, message)
  tasks.halted = true
  if not is_aborted then
    is_aborted = true
    host.command(host.ABORT, 0, 0, 0, 0, 0, reason)
  end
  return message
end

local function check_memory()
  if not tasks.halted and is_over(most_kilobytes) then
    return abort("out_of_memory", "the script is over plugins.lua.max_memory_bytes")
  end
end

local function check_time()
  if profile.max_memory_bytes and call_java(IS_OVERDUE, 0, "") then
    local message = "the callback has run for longer than plugins.lua.max_run_time"
    return profile.is_room and abort("script_timeout", message) or message
  end
end

local function raise(message)
  cut[running()] = message
  error(message, 0)
end

local function hook()
  if not interruption then
    interruption, spare = check_memory() or check_time(), INSTRUCTIONS
    if not interruption then
      sethook(hook, "", INSTRUCTIONS)
      return is_over(raise_kilobytes) and raise "not enough memory"
    end
    -- Raising at every instruction gets out of any loop of pcalls and resumes.
    for thread in next, hooked do
      sethook(thread, hook, "", 1)
    end
  end
  -- The runtime's code, which has no line numbers, may finish: it releases locks, for one.
  spare = spare - 1
  if spare < 0 or getinfo(2, "l").currentline >= 0 then
    raise(interruption)
  end
end

local function watch(thread)
  hooked[thread] = true
  sethook(thread, hook, "", interruption and 1 or INSTRUCTIONS)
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

-- Counts steps of work inside C functions, which no hook sees, and brings a check once they add up.
-- Returns false in a coroutine that has no checks.
function guard.spend(count)
  local is_hooked = hooked[running()] or false
  steps = steps + count
  if steps > STEPS and is_hooked then
    steps = 0
    sethook(hook, "", 1)
  end
  return is_hooked
end

local function rethrow(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

local function guard_coroutines()
  local create, wrap, close, xpcall = coroutine.create, coroutine.wrap, coroutine.close, xpcall

  function coroutine.create(f)
    return watch(create(f))
  end

  -- The pcall turns hooks on again before the coroutine's variables are closed.
  function coroutine.wrap(f)
    return wrap(type(f) ~= "function" and f or function(...)
      watch(running())
      return rethrow(pcall(f, ...))
    end)
  end

  function coroutine.close(thread)
    return (cut[thread] and use("cleanup").close or close)(thread)
  end

  function _G.xpcall(f, handler, ...)
    return xpcall(f, type(handler) == "function" and function(raised)
      if raised ~= nil and raised == cut[running()] then
        return raised
      end
      return handler(raised)
    end or handler, ...)
  end

  guard.create, guard.close = create, close
end

local function guard_repetition()
  local rep, tonumber, tostring, min = string.rep, tonumber, tostring, math.min
  function string.rep(text, count, separator)
    local bytes = (#tostring(text) + #tostring(separator or "") + 0.0) * (tonumber(count) or 0)
    if bytes > min(most_kilobytes, raise_kilobytes) * 1024 then
      error("not enough memory", 0)
    end
    return rep(text, count, separator)
  end
end

local function guard_finalizers()
  function _G.setmetatable(t, meta)
    if type(meta) == "table" and rawget(meta, "__gc") then
      use("cleanup").limit(meta, "__gc")
    end
    return setmetatable(t, meta)
  end
end

local function after_event()
  interruption, restarts = nil, 0
  check_memory()
  local bytes = collectgarbage "count" * 1024 // 1
  local is_large = profile.gc_warn_bytes and bytes > profile.gc_warn_bytes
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
    if cut[task.thread] then
      use("cleanup").close(task.thread)
    end
    -- The event's other tasks get time of their own, but a chain of forks must end too.
    if interruption and restarts < MOST_RESTARTS then
      interruption, restarts = nil, restarts + 1
      call_java(RESTART_CLOCK, 0, "")
    end
  end
  guard_coroutines()
  guard_repetition()
  if profile.max_memory_bytes then
    guard_finalizers()
  end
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
