-- Coroutines inside which a script may call and sleep. Such a wait passes up to the task.
local use = ...
local tasks = use "tasks"

local SUSPEND, nested = tasks.SUSPEND, tasks.nested
local running, status, yield = coroutine.running, coroutine.status, coroutine.yield

local own = { running = running, isyieldable = coroutine.isyieldable, yield = yield, close = coroutine.close }

-- By coroutine, for those made here: { root = the thread that it last ran under, is_blocked }.
local known = setmetatable({}, { __mode = "k" })

function own.create(f)
  local thread = coroutine.create(f)
  known[thread] = {}
  return thread
end

-- The thread that a coroutine runs under, and whether that is the coroutine itself.
function own.thread(thread)
  thread = thread or running()
  if known[thread] then
    return known[thread].root, false
  end
  return thread, true
end

local function relay(thread, ok, ...)
  known[thread].is_blocked = ... == SUSPEND
  if ... == SUSPEND then
    return relay(thread, tasks.resume_thread(thread, yield(SUSPEND)))
  end
  nested[thread] = nil
  return ok, ...
end

function own.resume(thread, ...)
  local state, from = known[thread], running()
  if status(thread) == "dead" or state and status(thread) ~= "suspended" then
    return coroutine.resume(thread)
  elseif not state then
    return false, "cannot resume none skynet coroutine"
  elseif state.is_blocked then
    return false, "cannot resume a skynet coroutine suspend by skynet framework"
  end
  state.root = own.thread(from)
  nested[thread] = nested[from] or tasks.current and tasks.current.thread == from
  return relay(thread, tasks.resume_thread(thread, ...))
end

function own.status(thread)
  local plain = status(thread)
  return plain == "suspended" and known[thread] and known[thread].is_blocked and "blocked" or plain
end

local function results_of(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

function own.wrap(f)
  local thread = own.create(f)
  return function(...)
    return results_of(own.resume(thread, ...))
  end
end

return own
