-- A room's debug.traceback. Lua's own looks a function's name up in hash order, and shows Tactus's frames, which change
-- with its version.
local use = ...

local getinfo, concat, format, running = use("std").debug.getinfo, table.concat, string.format, coroutine.running

local MOST_FRAMES <const> = 20

local traceback = {}

function traceback.of(...)
  local thread, message, level = ...
  if type(thread) ~= "thread" then
    thread, message, level = running(), ...
  end
  if message ~= nil and type(message) ~= "string" and type(message) ~= "number" then
    return message
  end
  local first = level or thread == running() and 1 or 0
  local lines = { (message and message .. "\n" or "") .. "stack traceback:" }
  for at = first, first + MOST_FRAMES do
    local frame = getinfo(thread, at, "Sln")
    if frame and frame.currentline > 0 then
      local name = frame.name and "'" .. frame.name .. "'" or format("<%s:%d>", frame.short_src, frame.linedefined)
      lines[#lines + 1] = format("%s:%d: in function %s", frame.short_src, frame.currentline, name)
    end
  end
  return concat(lines, "\n\t")
end

return traceback
