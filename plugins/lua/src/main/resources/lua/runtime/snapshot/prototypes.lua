-- Finds the code of a saved closure among the functions of its script. Lua doesn't check bytecode, so that of a
-- snapshot is only compared, and never run. The layout is that of Lua 5.4's ldump.c.
local use = ...
local mending, std = use "mending", use "std"

local byte, sub, char = string.byte, string.sub, string.char

local HEADER_BYTES <const> = 31
local INTEGER <const> = 3
local STRING <const> = 4

-- Returns a list with { dump, shape, line } for each function in a dump, the outermost last. The shape is what the
-- function does, wherever in the file it stands.
local function functions_in(dump)
  local at, found, source = HEADER_BYTES + 2, {}, nil

  local function take(count)
    at = at + count
    return sub(dump, at - count, at - 1)
  end

  local function size()
    local value = 0
    repeat
      value, at = value << 7 | byte(dump, at) & 0x7f, at + 1
    until byte(dump, at - 1) >= 0x80
    return value
  end

  local function text()
    local first, length = at, size()
    take(length > 0 and length - 1 or 0)
    return sub(dump, first, at - 1)
  end

  local function skip_constants()
    for _ = 1, size() do
      local kind = byte(take(1)) & 0x0f
      if kind == STRING then
        text()
      elseif kind == INTEGER then
        take(8)
      end
    end
  end

  local function skip_lines_and_locals()
    take(size())
    for _ = 1, 2 * size() do
      size()
    end
    for _ = 1, size() do
      text()
      size()
      size()
    end
  end

  local function read_function()
    local own_source = text()
    source = source or own_source
    local first, line = at, size()
    size()
    local code = at
    take(3)
    take(4 * size())
    skip_constants()
    local shape = sub(dump, code, at - 1)
    local upvalues = take(3 * size())
    for _ = 1, size() do
      shape = shape .. read_function()
    end
    skip_lines_and_locals()
    for _ = 1, size() do
      shape = shape .. text()
    end
    local alone = sub(dump, 1, HEADER_BYTES) .. char(#upvalues // 3) .. source .. sub(dump, first, at - 1)
    found[#found + 1] = { dump = alone, shape = shape, line = line }
    return shape .. upvalues
  end

  read_function()
  return found
end

-- Returns a function that takes a script's name and a saved dump. That gives the script's own dump of the function, or
-- else nil and the line that it was on.
return function()
  local by_script = {}
  return function(script, saved)
    local dumps = by_script[script]
    if not dumps then
      local chunk = mending.compile(script)
      dumps = {}
      for _, one in ipairs(chunk and functions_in(std.dump(chunk)) or {}) do
        dumps[one.dump], dumps[one.shape] = one.dump, dumps[one.shape] or one.dump
      end
      by_script[script] = dumps
    end
    if dumps[saved] then
      return dumps[saved]
    end
    local functions = functions_in(saved)
    return dumps[functions[#functions].shape], functions[#functions].line
  end
end
