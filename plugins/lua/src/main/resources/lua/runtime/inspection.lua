-- What a service's tasks are waiting for, and ending one of them.
local use = ...
local tasks, timeouts = use "tasks", use "timeouts"

local traceback = use("std").debug.traceback

local MOST_SESSIONS_SHOWN <const> = 9
local MOST_TASKS_TRACED <const> = 1000
local MOST_STACKS_SHOWN <const> = 20

local inspection = {}

-- By the id of a timeout that has yet to run: where it was set.
local traces = {}

local function set_traced(set, length, f)
  local id
  id = set(length, function()
    traces[id] = nil
    f()
  end)
  traces[id] = traceback(("TIMER %d+%d : "):format(require("skynet").now(), length), 3)
  return id
end

function inspection.trace_timeout(is_on)
  timeouts.tracer = is_on and set_traced
end

-- By session or by a timeout's id: the thread, or "timeout", since that has none yet.
local function suspended()
  local found = {}
  for session, waiter in pairs(tasks.waiting) do
    found[session] = type(waiter) == "table" and waiter.thread or nil
  end
  for _, id in ipairs(timeouts.pending()) do
    found[id] = "timeout"
  end
  return found
end

local function stack_of(session, thread)
  return type(thread) == "thread" and traceback(thread) or traces[session] or "stack traceback:"
end

function inspection.task(query)
  if query == "init" then
    local starter = use("service").starter
    return starter and traceback(starter.thread)
  end
  local found, count = suspended(), 0
  if type(query) == "number" then
    return found[query] and stack_of(query, found[query]) or "No session"
  end
  for session, thread in pairs(found) do
    count = count + 1
    if thread == query then
      return session
    elseif type(query) == "table" then
      query[tostring(thread) .. " session: " .. session] = stack_of(session, thread)
    end
  end
  return query == nil and count or nil
end

-- Each stack once, under its count and its first sessions.
function inspection.uniqtask()
  local by_stack, result = {}, {}
  for session, thread in pairs(suspended()) do
    local stack = stack_of(session, thread)
    by_stack[stack] = by_stack[stack] or {}
    table.insert(by_stack[stack], session)
  end
  for stack, sessions in pairs(by_stack) do
    table.sort(sessions)
    local shown = table.concat(sessions, ",", 1, math.min(#sessions, MOST_SESSIONS_SHOWN))
    local more = #sessions > MOST_SESSIONS_SHOWN and "..." or ""
    result[("%d\tsessions:[%s%s]\n"):format(#sessions, shown, more)] = stack
  end
  return result
end

-- For operators: how many tasks wait, and the stacks that are commonest among the first of them.
function inspection.summary()
  local waiting, by_stack, stacks = 0, {}, {}
  for session, thread in pairs(suspended()) do
    waiting = waiting + 1
    if waiting <= MOST_TASKS_TRACED then
      local stack = stack_of(session, thread)
      if not by_stack[stack] then
        by_stack[stack] = { count = 0, stack = stack }
        stacks[#stacks + 1] = by_stack[stack]
      end
      by_stack[stack].count = by_stack[stack].count + 1
    end
  end
  table.sort(stacks, function(a, b)
    return a.count > b.count
  end)
  return { waiting = waiting, stacks = stacks[1] and table.move(stacks, 1, MOST_STACKS_SHOWN, 1, {}) }
end

local function kill(session, task)
  tasks.waiting[session] = nil
  for token, slept in pairs(tasks.sleeping) do
    if slept == session then
      tasks.sleeping[token] = nil
    end
  end
  if task.ticket then
    use("failures").send(task.ticket, 500, "call_failed", "The service gave no answer.")
  end
  coroutine.close(task.thread)
  return task.thread
end

-- `target` is a thread, a part of a thread's text, or what skynet.timeout gave.
function inspection.killthread(target)
  if math.type(target) == "integer" then
    traces[target] = nil
    return timeouts.cancel(target) and target or nil
  end
  for _, fork in pairs(tasks.forks()) do
    if fork.task.thread == target then
      fork[1] = function() end
      return target
    end
  end
  for session, task in pairs(tasks.waiting) do
    local thread = type(task) == "table" and task.thread
    if thread and (thread == target or type(target) == "string" and tostring(thread):find(target, 1, true)) then
      return kill(session, task)
    end
  end
end

return inspection
