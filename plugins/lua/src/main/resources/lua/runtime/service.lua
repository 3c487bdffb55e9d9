-- A service's start: finding its file and running it. lifetime.lua has its end.
local use = ...
local tasks, profile, std = use "tasks", use "profile", use "std"

local node = use("messages").node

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
    elseif why:find ":1: unexpected symbol near '<\\25[45]>'$" then
      error(file .. " is UTF-16; save it as UTF-8", 0)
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

-- Frees the garbage of loading, which an idle service would otherwise keep.
local function collect_if_small()
  if collectgarbage "count" < 1024 then
    collectgarbage()
  end
end

local function run(...)
  service.starter = tasks.current
  std.borrow("loader").with_inits(load_and_run, ...)
  if service.on_start then
    service.on_start()
  end
  -- After a tail call, the code that starts a service is garbage too.
  service.starter, service.start, service.start_keyed = nil, nil, nil
  return collect_if_small()
end

-- The key is the script's one argument, whatever spaces it has.
service.start_keyed = run

function service.start(command_line, globals)
  if profile.is_skynet then
    node.log("LAUNCH " .. (command_line == "logger" and "" or "snlua ") .. command_line)
  end
  for name, value in pairs(globals) do
    _G[name] = value
  end
  local words = {}
  for word in command_line:gmatch "%S+" do
    words[#words + 1] = word
  end
  return run(table.unpack(words))
end

return service
