-- Launching other services, and the end of this VM.
local use = ...
local tasks, join, std = use "tasks", use "join", use "std"

local lifetime = {}

-- Returns the new service's handle at once.
function lifetime.launch(...)
  return use("messages").node.launch(join(" ", ...))
end

-- Waits until the new service has started. Returns its handle, or nil if it has exited by then.
function lifetime.launch_and_wait(...)
  return use("messages").node.start(join(" ", ...))
end

-- Closes the tasks that wait, which runs their to-be-closed variables.
function lifetime.close_tasks()
  local waiting, sessions = tasks.waiting, {}
  for session, waiter in std.next, waiting do
    if type(waiter) == "table" and waiter ~= tasks.current then
      sessions[#sessions + 1] = session
    end
  end
  table.sort(sessions)
  for _, session in ipairs(sessions) do
    std.close(waiting[session].thread)
  end
end

function lifetime.exit()
  local node = use("messages").node
  if use("profile").is_skynet then
    lifetime.close_tasks()
    node.log "KILL self"
  end
  node.exit()
  tasks.halted = true
  tasks.wait {}
end

function lifetime.stop(reason)
  tasks.halted = false
  tasks.forget_queued()
  for _, hook in ipairs(use("service").on_stop) do
    tasks.fork(hook, reason)
  end
end

-- C's exit would take the JVM down from under its other threads.
function lifetime.exit_process(status)
  if not use("profile").allow.exit then
    error("os.exit needs plugins.lua.allow.exit", 2)
  end
  std.io.flush()
  use("host").module("system").exit(math.type(status) and status or status == false and 1 or 0)
  tasks.wait()
end

return lifetime
