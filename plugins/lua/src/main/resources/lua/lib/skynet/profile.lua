-- The seconds for which a coroutine runs between start and stop, less those for which it waits.
local use = ...
local tasks, clock = use "tasks", use("messages").node.busy_seconds

local resume, running, status = tasks.resume_thread, coroutine.running, coroutine.status

local profile = {}

-- By thread: { seconds, since }, with `since` only while it runs.
local watches = setmetatable({}, { __mode = "k" })

local function pause(watch)
  watch.seconds, watch.since = watch.seconds + (watch.since and clock() - watch.since or 0), nil
  return watch.seconds
end

local function after_turn(thread, ...)
  if watches[thread] then
    pause(watches[thread])
  end
  return ...
end

tasks.resume_with(function(thread, ...)
  if watches[thread] then
    watches[thread].since = clock()
  end
  return after_turn(thread, resume(thread, ...))
end)

function profile.start(thread)
  thread = thread or running()
  if watches[thread] then
    error(("Thread %p start profile more than once"):format(thread), 2)
  end
  watches[thread] = { seconds = 0.0, since = status(thread) ~= "suspended" and clock() or nil }
end

function profile.stop(thread)
  thread = thread or running()
  local watch = watches[thread] or error("Call profile.start() before profile.stop()", 2)
  watches[thread] = nil
  return pause(watch)
end

return profile
