-- skynet's timeouts and sleeps, in hundredths of a second.
--
-- Those of one length that are set in one go share a timer, and a timeout has no coroutine until
-- it is due, so each costs one slot of a table.
local use = ...
local host, tasks = use "host", use "tasks"

local run, take, resume, drain, type = tasks.run, tasks.take, tasks.resume, tasks.drain, type

local MOST_TO_A_TIMER <const> = 1024

-- A timeout's id is its place in its timer, above the timer's session.
local PLACE_SHIFT <const> = 48

-- By session: a timer's entries, each a function, the session of a sleep, or false once it is over.
local timers = {}
-- While timeouts are traced, `tracer(add, length, f)` sets them.
local timeouts = {}
local open, open_in = {}, -1

local function fire(due)
  for i = 1, #due do
    local entry = due[i]
    due[i] = false
    if tasks.halted then
      return
    elseif type(entry) == "number" then
      resume(entry, true)
    elseif entry then
      run(take(), entry)
    end
    drain()
  end
end

local function add(length, entry)
  length = math.tointeger(length) or error("a time is a whole number of hundredths of a second", 3)
  local due = open_in == host.batch and open[length]
  local place = due and #due + 1
  if due and place <= MOST_TO_A_TIMER and length > 0 then
    due[place] = entry
    return place << PLACE_SHIFT | due.session
  end
  local session = tasks.new_session()
  due = { entry, session = session }
  timers[session] = due
  tasks.waiting[session] = function()
    fire(due)
    timers[session] = nil
  end
  host.command(host.TIMER, session, length, 0, 0, 0, "")
  if open_in ~= host.batch then
    open, open_in = {}, host.batch
  end
  open[length] = due
  return 1 << PLACE_SHIFT | session
end

function timeouts.timeout(length, f)
  if type(f) ~= "function" then
    error("a timeout needs a function", 2)
  end
  return timeouts.tracer and timeouts.tracer(add, length, f) or add(length, f)
end

-- Returns whether it had yet to run.
function timeouts.cancel(id)
  local due, place = timers[id & (1 << PLACE_SHIFT) - 1], id >> PLACE_SHIFT
  if due and type(due[place]) == "function" then
    due[place] = false
    return true
  end
end

-- The ids of those that have yet to run.
function timeouts.pending()
  local ids = {}
  for session, due in pairs(timers) do
    for place, entry in ipairs(due) do
      ids[#ids + 1] = type(entry) == "function" and place << PLACE_SHIFT | session or nil
    end
  end
  return ids
end

function timeouts.sleep(length, token)
  local task, session = tasks.require_task(), tasks.new_session()
  add(length, session)
  if tasks.sleep(task, session, token) then
    return "BREAK"
  end
end

return timeouts
