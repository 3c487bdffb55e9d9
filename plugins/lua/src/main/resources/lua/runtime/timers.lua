-- Timers in seconds: a service's on the node's clock, and a room's on match time.
local use = ...
local host, tasks = use "host", use "tasks"

local java = host.module "timers"
local timers = {}

-- By id: the session that the timer's event names.
local sessions = {}

local function set(start, repeats, seconds, f)
  if type(f) ~= "function" then
    error("a timer needs a function", 3)
  end
  local session = tasks.new_session()
  local id = start(session, seconds)
  local function fire()
    if repeats then
      tasks.waiting[session] = fire
    else
      sessions[id] = nil
    end
    tasks.run(tasks.take(), f)
  end
  tasks.waiting[session], sessions[id] = fire, session
  return id
end

function timers.after(seconds, f)
  return (set(java.after, false, seconds, f))
end

function timers.every(seconds, f)
  return (set(java.every, true, seconds, f))
end

function timers.cancel(id)
  if sessions[id] then
    tasks.waiting[sessions[id]], sessions[id] = nil, nil
  end
  return java.cancel(id)
end

function timers.sleep(seconds)
  local task, session = tasks.require_task(), tasks.new_session()
  java.after(session, seconds)
  tasks.await(task, session)
end

return timers
