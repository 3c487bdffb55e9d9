-- Takes from scripts what the conf doesn't allow, and mends what would crash the process.
local use = ...
local host, profile, std = use "host", use "profile", use "std"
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

local function line_of(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  return table.concat(words, "\t") .. "\n"
end

-- One write, so that two services' lines never mix.
function _G.print(...)
  if allow.files then
    std.io.stdout:write(line_of(...)):flush()
  else
    system.print(line_of(...))
  end
end

-- C's exit would take the JVM down from under its other threads.
function os.exit(status)
  if not allow.exit then
    error("os.exit needs plugins.lua.allow.exit", 2)
  end
  std.io.flush()
  host.module("system").exit(math.type(status) and status or status == false and 1 or 0)
  use("tasks").wait()
end

if not allow.java then
  replace("java", nil)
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
