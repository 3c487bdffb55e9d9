-- A service's life: finding its file, starting it, and its end.
local use = ...
local host, tasks, messages = use "host", use "tasks", use "messages"
local profile, std = use "profile", use "std"

local node = messages.node

-- `on_start` and `on_stop` are set by the script. `starter` is the task that starts it, until it has.
local service = { on_stop = {} }

local function find(name)
  local is_skynets = name == "logger" or name == "bootstrap"
  local own = (profile.is_skynet or not is_skynets) and name:find "^[%w_]+$" and std.bundled("service/" .. name)
  if own then
    return own, true
  end
  local misses = {}
  for pattern in profile.service_path:gmatch "[^;]+" do
    local file = pattern:gsub("%?", function()
      return name
    end)
    local chunk, why = loadfile(file)
    if chunk then
      _G.SERVICE_PATH = file:match "^.*/"
      -- A service with a folder of its own finds its modules there.
      if pattern:find "%?.*/" then
        package.path = SERVICE_PATH .. "?.lua;" .. package.path
      end
      return chunk
    elseif not why:find "^cannot open" then
      error(why, 0)
    end
    misses[#misses + 1] = why
  end
  error(table.concat(misses, "\n"), 0)
end

local function load_and_run(name, ...)
  _G.SERVICE_NAME = name
  local main, is_own = find(name)
  if profile.preload and not is_own then
    assert(loadfile(profile.preload))(name, ...)
  end
  main(...)
end

-- skynet logs an error through its logger, once the task's variables are closed.
local function log_errors_as_skynet_does()
  local report = tasks.on_error
  function tasks.on_error(task, raised)
    if host.is_failure(raised) and task.ticket and task ~= service.starter then
      return report(task, raised)
    end
    -- The runtime's own frames have no names.
    local message, stack = host.describe(raised), std.debug.traceback(task.thread):gsub("\n\t%?:[^\n]*", "")
    coroutine.close(task.thread)
    local prefix = task == service.starter and "init service failed: " or "lua call error : "
    messages.log(prefix .. message .. "\n" .. stack)
    if task.ticket then
      host.fail(task.ticket, 500, "internal_error", message)
    end
  end
end

-- What loading has left would otherwise stay for as long as the service is idle.
local function collect_if_small()
  if collectgarbage "count" < 1024 then
    collectgarbage()
  end
end

function service.start(command_line, globals)
  service.starter = tasks.current
  if profile.is_skynet then
    log_errors_as_skynet_does()
    node.log("LAUNCH " .. (command_line == "logger" and "" or "snlua ") .. command_line)
  end
  for name, value in pairs(globals) do
    _G[name] = value
  end
  local words = {}
  for word in command_line:gmatch "%S+" do
    words[#words + 1] = word
  end
  std.borrow("loader").with_inits(load_and_run, table.unpack(words))
  if service.on_start then
    service.on_start()
  end
  -- After a tail call, the code that starts a service is garbage too.
  service.starter, service.start = nil, nil
  return collect_if_small()
end

function service.stop()
  tasks.halted = false
  tasks.forget_queued()
  for _, hook in ipairs(service.on_stop) do
    tasks.fork(hook)
  end
end

local function command_line_of(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  return table.concat(words, " ")
end

-- Returns the new service's handle at once.
function service.launch(...)
  return node.launch(command_line_of(...))
end

-- Waits until the new service has started. Returns its handle, or nil if it has exited by then.
function service.launch_and_wait(...)
  return node.start(command_line_of(...))
end

function service.exit()
  if profile.is_skynet then
    tasks.close_all()
    node.log "KILL self"
  end
  node.exit()
  tasks.halted = true
  tasks.wait {}
end

return service
