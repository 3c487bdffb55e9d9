-- Names for the tables, functions and variables that the scripts have when a room has been created, and what each held
-- then. A restore creates the room again, so a snapshot can refer to them by name, and keep only their changes.
local use = ...
local std, rules, mending = use "std", use "determinism", use "mending"

local next, type, tostring, rawget, rawequal, loaded = std.next, type, tostring, rawget, rawequal, package.loaded
local getmetatable, getinfo = std.debug.getmetatable, std.debug.getinfo
local getupvalue, upvalueid = std.debug.getupvalue, std.debug.upvalueid

local IS_OBJECT, globals = mending.IS_OBJECT, _G
local names, objects, originals, variables = {}, {}, {}, {}
local catalog = {
  -- Their functions are named only when a snapshot needs one, which spares every room the memory.
  LIBRARIES = { "coroutine", "debug", "math", "os", "package", "string", "table", "utf8" },
  -- By object, its name; and by name, the object. An object has a name for each field that holds it.
  names = names,
  objects = objects,
  -- By table: a copy of its fields. Tactus's own tables have none.
  originals = originals,
  -- A local that a function has captured, by its name and by its upvalueid: { name, owner, index, original }.
  variables = variables,
  -- The tables that `on_create` has made or changed, as keys. They are state, and the others definitions.
  created = {},
  -- The tables and functions that only the fields of `room` lead to, as keys.
  of_room = {},
  -- The modules that were loaded after the kind's script, in order.
  late_modules = {},
  -- The last serial that `on_create` has given out.
  last_serial = 0,
}

function catalog.copy(t)
  local copy = {}
  for key, value in next, t do
    copy[key] = value
  end
  return copy
end

-- Unlike `==`, it tells 1 from 1.0 and 0.0 from -0.0, and takes NaN for itself.
local math_type = math.type
function catalog.is_same(a, b)
  if type(a) ~= "number" or math_type(a) ~= math_type(b) then
    return rawequal(a, b)
  end
  return a == b and (a ~= 0 or 1 / a == 1 / b) or a ~= a and b ~= b
end

function catalog.differs(t, copy)
  for key, value in next, t do
    if not catalog.is_same(value, copy[key]) then
      return true
    end
  end
  for key in next, copy do
    if rawget(t, key) == nil then
      return true
    end
  end
  return false
end

-- Tactus's own functions have no source.
local function is_scripted(f)
  local info = getinfo(f, "S")
  return info.what ~= "C" and info.source ~= "=?"
end
catalog.is_scripted = is_scripted

local function unused(name, taken)
  local free, count = name, 1
  while taken[free] do
    count = count + 1
    free = name .. "#" .. count
  end
  return free
end

local function add_name(name, object)
  if not rawequal(objects[name], object) then
    name = unused(name, objects)
    names[object], objects[name] = names[object] or name, object
  end
end

-- For one of Tactus's own objects, which is saved by name alone.
catalog.add_opaque = add_name

function catalog.name_library_functions()
  for _, library in ipairs(catalog.LIBRARIES) do
    for _, key in next, rules.sorted_keys(objects[library]) do
      local f = objects[library][key]
      if type(f) == "function" and not is_scripted(f) then
        add_name(library .. "." .. key, f)
      end
    end
  end
end

local function walk_table(t, visit)
  local name = names[t]
  originals[t] = catalog.copy(t)
  for at, key in next, rules.sorted_keys(t) do
    local value = rawget(t, key)
    if IS_OBJECT[type(key)] then
      visit(name .. "[key " .. at .. "]", key)
      visit(name .. "[" .. (names[key] or at) .. "]", value)
    elseif IS_OBJECT[type(value)] then
      visit(type(key) == "string" and name .. "." .. key or name .. "[" .. tostring(key) .. "]", value)
    end
  end
  if getmetatable(t) and not rawequal(t, objects.room) then
    visit("getmetatable(" .. name .. ")", getmetatable(t))
  end
end

local function walk_function(f, visit)
  local info = getinfo(f, "Su")
  for index = 1, is_scripted(f) and info.nups or 0 do
    local id, name, value = upvalueid(f, index), getupvalue(f, index)
    if not variables[id] then
      name = unused(info.short_src .. ":" .. name, variables)
      variables[id] = { name = name, owner = f, index = index, original = value }
      variables[name] = variables[id]
      visit(name, value)
    end
  end
end

-- A coroutine gets no name, since a new room's would not have run as far.
local function can_name(value)
  local inner = type(value) == "function" and getinfo(value, "S").what == "C" and select(2, getupvalue(value, 1))
  return type(value) == "table" or type(value) == "function" and type(inner) ~= "thread"
end

-- Names all that is new among `roots`, which has objects by their names, and in the tables of `queue`. It goes breadth
-- first and in the order of keys, so that every VM gives the same names, and they are short. Returns all it has walked.
local function walk(roots, queue, left_out)
  local function visit(name, value)
    if can_name(value) and not (left_out and left_out[value]) then
      queue[#queue + 1] = not names[value] and value or nil
      add_name(name, value)
    end
  end
  for _, name in ipairs(rules.sorted_keys(roots)) do
    visit(name, roots[name])
  end
  for _, object in ipairs(queue) do
    (type(object) == "table" and walk_table or walk_function)(object, visit)
  end
  return queue
end

-- The objects that the values of `roots` lead to, as keys, but for those in `ends` and behind them.
function catalog.reachable(roots, ends)
  local found, queue = {}, {}
  local function visit(value)
    if IS_OBJECT[type(value)] and not (found[value] or ends[value]) then
      found[value], queue[#queue + 1] = true, value
    end
  end
  for _, root in next, roots do
    visit(root)
  end
  for _, object in ipairs(queue) do
    if type(object) == "table" then
      visit(getmetatable(object))
      for key, value in next, object do
        visit(key)
        visit(value)
      end
    elseif type(object) == "function" and is_scripted(object) then
      for index = 1, getinfo(object, "u").nups do
        visit((select(2, getupvalue(object, index))))
      end
    end
  end
  return found
end

local function watch_require()
  local require = require
  function _G.require(name)
    if loaded[name] then
      return loaded[name]
    end
    local module, where = require(name)
    catalog.late_modules[#catalog.late_modules + 1], originals[loaded][name] = name, module
    walk({ ["package.loaded." .. name] = module }, {})
    return module, where
  end
  catalog.require = _G.require
end

-- Call it when the kind's script has run.
function catalog.add_definitions(kind)
  watch_require()
  walk({ kind = kind, _G = globals, ["package.loaded"] = loaded }, {})
end

-- Call it when `on_create` has run, with the functions of the timers that it has set, and what `save` returns. That
-- is copied whole at each snapshot, so it needs no names.
function catalog.add_created(timers, saved)
  local roots, changed = { timers = timers }, {}
  for name, variable in next, variables do
    if name == variable.name then
      variable.original = select(2, getupvalue(variable.owner, variable.index))
      roots[name] = variable.original
    end
  end
  for t, original in next, originals do
    changed[#changed + 1] = catalog.differs(t, original) and t or nil
  end
  table.sort(changed, function(a, b)
    return names[a] < names[b]
  end)
  for _, object in ipairs(walk(roots, changed)) do
    catalog.created[object] = true
  end
  for _, object in ipairs(walk({}, { objects.room }, catalog.reachable(saved, names))) do
    catalog.created[object], catalog.of_room[object] = true, true
  end
  catalog.late_modules, catalog.last_serial = {}, mending.last_serial
end

return catalog
