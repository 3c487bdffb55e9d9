-- Takes from scripts what the conf doesn't allow, and mends what would crash the process.
local use = ...
local host, join, profile, std = use "host", use "join", use "profile", use "std"
local allow = profile.allow
local system = not allow.files and host.module "system"

local function replace(name, module)
  _G[name], package.loaded[name] = module, module
end

local function pick(module, ...)
  local kept = {}
  for _, name in ipairs { ... } do
    kept[name] = module[name]
  end
  return kept
end

-- One write, so that two services' lines never mix. A room's go to the log, which escapes a tab.
function _G.print(...)
  local line = join(profile.is_room and " " or "\t", ...) .. "\n"
  if allow.files then
    std.io.stdout:write(line):flush()
  else
    system.print(line)
  end
end

os.exit = std.later("lifetime", "exit_process")

if not allow.java then
  replace("java", nil)
  -- The binding's metatables for what only that module gives out.
  local registry = std.debug.getregistry()
  registry.__jclass__, registry.__jarray__, registry.__jpackage__ = nil, nil, nil
end

local function without_function(info)
  if info then
    info.func = nil
  end
  return info
end

-- Levels count from the caller, as if this were Lua's own.
local function getinfo(thread, level, what)
  if type(thread) ~= "thread" then
    thread, level, what = coroutine.running(), thread, level
  end
  local is_own_stack = thread == coroutine.running() and math.type(level)
  local info = std.debug.getinfo(thread, is_own_stack and level + 1 or level, what or "nSlut")
  return without_function(info)
end

if not allow.native then
  package.loadlib, package.cpath = nil, ""
  table.remove(package.searchers, 4)
  table.remove(package.searchers, 3)
  os.execute, os.setlocale, io.popen = nil, nil, nil
  -- Lua doesn't check bytecode, and the debug library reaches the runtime's own variables.
  function _G.load(chunk, name, _, ...)
    return std.load(chunk, name, "t", ...)
  end
  replace("debug", { traceback = std.debug.traceback, getinfo = getinfo })
end

if not allow.files then
  replace("io", nil)
  replace("os", pick(os, "clock", "date", "difftime", "exit", "time"))
end

return true
