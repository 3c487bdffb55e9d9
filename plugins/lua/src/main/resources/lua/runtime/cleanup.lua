-- Runs a script's code where Lua would call no hook: in a finalizer, or in the `__close` of a
-- coroutine that a hook has ended. Hooks are off for one coroutine only, so a new one has them.
local use = ...
local guard, debug = use "guard", use("std").debug

local sethook, getinfo, getlocal, getmetatable = debug.sethook, debug.getinfo, debug.getlocal, debug.getmetatable
local resume, running, rawget, rawset = coroutine.resume, coroutine.running, rawget, rawset

-- A count of instructions and not a time, because a finalizer may run when Java can't be asked for one.
local INSTRUCTIONS <const> = 10000000
local DEEPEST <const> = 1000
local TOO_LONG <const> = "a metamethod has run for too long"

local cleanup = {}
local is_limited = debug.setmetatable({}, { __mode = "k" })

local function give_up()
  sethook(give_up, "", 1)
  guard.cut[running()] = TOO_LONG
  error(TOO_LONG, 0)
end

-- Returns the first result of `f`, or nil if it has failed.
function cleanup.briefly(f, ...)
  local thread = guard.create(f)
  sethook(thread, give_up, "", INSTRUCTIONS)
  local ok, result = resume(thread, ...)
  return ok and result or nil
end

-- Has a metamethod run briefly from now on. Returns the original, if it has been replaced.
function cleanup.limit(meta, name)
  local method = rawget(meta, name)
  if method and not is_limited[method] then
    local function limited(...)
      cleanup.briefly(method, ...)
    end
    is_limited[limited] = true
    rawset(meta, name, limited)
    return method
  end
end

local function limit_locals(thread, level, originals)
  for index = 1, math.maxinteger do
    local name, value = getlocal(thread, level, index)
    if not name then
      return
    end
    local meta = getmetatable(value)
    if meta then
      originals[meta] = originals[meta] or cleanup.limit(meta, "__close")
    end
  end
end

-- As coroutine.close. Lua doesn't say which locals are to be closed, so all that could be are limited.
function cleanup.close(thread)
  if coroutine.status(thread) ~= "dead" then
    return guard.close(thread)
  end
  local originals, level = {}, 0
  -- Reaching a frame takes time in proportion to its depth.
  while level < DEEPEST and getinfo(thread, level, "l") do
    limit_locals(thread, level, originals)
    level = level + 1
  end
  local ok, raised = guard.close(thread)
  for meta, method in use("std").next, originals do
    rawset(meta, "__close", method)
  end
  return ok, raised
end

return cleanup
