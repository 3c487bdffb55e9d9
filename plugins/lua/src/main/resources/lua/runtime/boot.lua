-- The first chunk of every VM. It returns the function through which Java delivers events.
--
-- Each bundled chunk gets `use`, which loads the runtime's own modules. Scripts never see those.
local java_function, ARRAY, profile = ...

local load, error = load, error
local globals, getmetatable, rawset = _G, getmetatable, rawset
local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local status = coroutine.status

-- The binding pins every coroutine that calls Java, so one coroutine makes all the calls.
local function serve(...)
  -- The binding clears this global after each call, which a strict `__newindex` would refuse.
  if getmetatable(globals) then
    rawset(globals, "__jthrowable__", false)
  end
  return serve(yield(java_function(...)))
end
local gate = create(serve)

local function results_of(ok, ...)
  if not ok then
    if status(gate) == "dead" then
      gate = create(serve)
    end
    error(..., 0)
  end
  return ...
end

local function call_java(...)
  return results_of(resume(gate, ...))
end

local FIND_BUNDLED <const> = -1
local loaded = {
  profile = profile,
  array_metatable = ARRAY,
  -- Standard functions that the runtime keeps, since the sandbox may remove them from scripts.
  std = {
    call_java = call_java,
    close = coroutine.close,
    debug = debug,
    dump = string.dump,
    io = io,
    load = load,
    next = next,
    sort = table.sort,
  },
}
local use

local function bundled(path)
  local code = call_java(FIND_BUNDLED, 0, path)
  local chunk = code and load(code, path, "b")
  return chunk and function(...)
    return chunk(use, ...)
  end
end
loaded.std.bundled = bundled

-- Finalizers run after the binding has given this VM's number to another.
function loaded.std.hang_up()
  java_function = function()
    error("the VM is closed", 0)
  end
end

function use(name)
  local module = loaded[name]
  if module == nil then
    module = bundled("runtime/" .. name)()
    loaded[name] = module
  end
  return module
end

-- Stands for a function of a module, which is loaded only if that is called.
function loaded.std.later(module, name)
  return function(...)
    return use(module)[name](...)
  end
end

-- For a module that has no state and is seldom needed: it takes no memory between its uses.
local borrowed = setmetatable({}, { __mode = "v" })
function loaded.std.borrow(name)
  local module = borrowed[name] or bundled("runtime/" .. name)()
  borrowed[name] = module
  return module
end

-- The process's locale would change how strings compare, what is a letter, and how numbers and dates are written.
for _, category in ipairs { "collate", "ctype", "numeric", "time" } do
  if os.setlocale(nil, category) ~= "C" then
    os.setlocale("C", category)
  end
end

local host = use "host"
use "modules"
if profile.max_memory_bytes then
  use("guard").start()
  use "patterns"
end
use "sandbox"
collectgarbage "generational"

-- Java's first call names the module that the VM is for, and a function of it.
host.callback(function(module, name, ...)
  return use(module)[name](...)
end)
return host.dispatch
