-- skynet's timeouts and sleeps, in hundredths of a second.
--
-- Those of one length that are set in one go share a timer, and a timeout has no coroutine until
-- it is due, so each costs one slot of a table.
local use = ...
local host, tasks = use "host", use "tasks"

local run, take, resume, drain, type = tasks.run, tasks.take, tasks.resume, tasks.drain, type

local MOST_TO_A_TIMER <const> = 1024

-- `pending` counts the timeouts that are set. `traces`, if on, says where each timer's was set.
local timeouts = { pending = 0, traces = nil }
local open, open_in = {}, -1

local function fire(due)
  for i = 1, #due do
    if tasks.halted then
      return
    elseif type(due[i]) == "number" then
      resume(due[i], true)
    else
      timeouts.pending = timeouts.pending - 1
      run(take(), due[i])
    end
    drain()
  end
end

-- `entry` is a function, or the session of a task that sleeps.
local function add(length, entry)
  length = math.tointeger(length) or error("a time is a whole number of hundredths of a second", 3)
  local due = open_in == host.batch and open[length]
  if due and #due < MOST_TO_A_TIMER and length > 0 and not timeouts.traces then
    due[#due + 1] = entry
    return
  end
  due = { entry }
  local session, traces = tasks.new_session(), timeouts.traces
  tasks.waiting[session] = function()
    if traces then
      traces[session] = nil
    end
    fire(due)
  end
  if traces and type(entry) ~= "number" then
    traces[session] = use("std").debug.traceback("TIMER " .. length .. "+", 3)
  end
  host.command(host.TIMER, session, length, 0, 0, 0, "")
  if open_in ~= host.batch then
    open, open_in = {}, host.batch
  end
  open[length] = due
end

function timeouts.timeout(length, f)
  if type(f) ~= "function" then
    error("a timeout needs a function", 2)
  end
  add(length, f)
  timeouts.pending = timeouts.pending + 1
end

function timeouts.sleep(length, token)
  local task, session = tasks.require_task(), tasks.new_session()
  add(length, session)
  if tasks.sleep(task, session, token) then
    return "BREAK"
  end
end

return timeouts
