-- Tasks: pooled coroutines, and the order in which they run.
--
-- A task that waits does so under a session, a number that an event later names. After each event,
-- the tasks that were woken run, and then those that were forked.
local create, resume, yield, close = coroutine.create, coroutine.resume, coroutine.yield, coroutine.close
local running, error, type = coroutine.running, error, type
local pack, unpack = table.pack, table.unpack

local POOL_SIZE <const> = 16
local IDLE, SUSPEND = {}, {}

local tasks = {
  SUSPEND = SUSPEND,
  -- The task that is running.
  current = nil,
  -- By session: a task, or a function that the event is given to.
  waiting = {},
  -- By token: the session of a task that can be woken.
  sleeping = {},
  -- Coroutines that pass a SUSPEND on to whoever resumed them, as keys.
  nested = setmetatable({}, { __mode = "k" }),
  -- What resumes a task, or a nested coroutine. See `resume_with`.
  resume_thread = resume,
  -- Set by others: on_create(thread), on_error(task, error), on_unanswered(task).
}
local waiting, sleeping, nested = tasks.waiting, tasks.sleeping, tasks.nested
local pool, pooled = {}, 0
local last_session = 0
local woken, first_woken, last_woken = {}, 1, 0
local forks, first_fork, last_fork = {}, 1, 0

local function call(f, ...)
  f(...)
end

local function work()
  while true do
    call(yield(IDLE))
  end
end

local function take()
  if pooled > 0 then
    local task = pool[pooled]
    pool[pooled], pooled = nil, pooled - 1
    return task
  end
  local thread = create(work)
  resume(thread)
  if tasks.on_create then
    tasks.on_create(thread)
  end
  -- A task that handles a message has its sender, and a ticket until it has answered.
  -- `awaits` is the last session that it has waited for.
  return { thread = thread, awaits = false, ticket = false, session = false, source = false }
end

local function run(task, ...)
  tasks.current = task
  local ok, signal = resume(task.thread, ...)
  tasks.current = nil
  if signal == SUSPEND then
    return
  elseif signal == IDLE then
    if task.ticket then
      tasks.on_unanswered(task)
    end
    task.awaits, task.ticket, task.session, task.source = false, false, false, false
    if pooled < POOL_SIZE then
      pooled = pooled + 1
      pool[pooled] = task
    end
  else
    task.awaits = false
    tasks.on_error(task, ok and "coroutine.yield was called outside a coroutine" or signal)
    close(task.thread)
  end
end

tasks.take, tasks.run = take, run

-- Lets the profiler see each switch, at no cost to a VM that has none.
function tasks.resume_with(f)
  resume, tasks.resume_thread = f, f
end

function tasks.new_session()
  last_session = last_session + 1
  return last_session
end

-- Raises unless the running code can wait. Call it before asking for what is to be awaited.
function tasks.require_task()
  local task, thread = tasks.current, running()
  if not task or (task.thread ~= thread and not nested[thread]) then
    error("can't wait here: inside a coroutine of your own, use skynet.coroutine", 3)
  end
  return task
end

-- Returns what `resume` is given.
function tasks.await(task, session)
  waiting[session], task.awaits = task, session
  return yield(SUSPEND)
end

local function resume_session(session, ...)
  local waiter = waiting[session]
  waiting[session] = nil
  if type(waiter) == "function" then
    waiter(...)
  elseif waiter and waiter.awaits == session then
    run(waiter, ...)
  end
end

tasks.resume = resume_session

-- Waits until the session's event or a `wake` of the token. Returns whether it was woken.
function tasks.sleep(task, session, token)
  token = token or running()
  if sleeping[token] then
    error("token duplicative", 3)
  end
  sleeping[token] = session
  local ok = tasks.await(task, session)
  sleeping[token] = nil
  return not ok
end

function tasks.wait(token)
  tasks.sleep(tasks.require_task(), tasks.new_session(), token)
end

function tasks.wake(token)
  if sleeping[token] then
    last_woken = last_woken + 1
    woken[last_woken] = token
    return true
  end
end

function tasks.fork(...)
  local fork = pack(...)
  fork.task = take()
  last_fork = last_fork + 1
  forks[last_fork] = fork
  return fork.task.thread
end

-- Runs the woken and the forked, until there are none.
function tasks.drain()
  while not tasks.halted do
    if first_woken <= last_woken then
      local session = sleeping[woken[first_woken]]
      woken[first_woken], first_woken = nil, first_woken + 1
      if session then
        resume_session(session, false)
      end
    elseif first_fork <= last_fork then
      local fork = forks[first_fork]
      forks[first_fork], first_fork = nil, first_fork + 1
      run(fork.task, unpack(fork, 1, fork.n))
    else
      return
    end
  end
end

-- The forks that have yet to run, each { task = task, f, ... }.
function tasks.forks()
  return forks
end

function tasks.forget_queued()
  woken, first_woken, last_woken = {}, 1, 0
  forks, first_fork, last_fork = {}, 1, 0
end

return tasks
