-- Reads what `writer` has written, on the same scripts or on newer ones.
local use = ...
local catalog, mending, std = use "snapshot/catalog", use "mending", use "std"

local serials = use("determinism").serials
local objects, variables, is_same = catalog.objects, catalog.variables, catalog.is_same
local next, type, rawget, rawset, select = std.next, type, rawget, mending.rawset, select
local debug = std.debug

-- A variable is the first upvalue of a function that has no other use.
local function new_variable(value)
  return {
    index = 1,
    owner = function()
      return value
    end,
  }
end

local function value_of(variable)
  return select(2, debug.getupvalue(variable.owner, variable.index))
end

local function fail(nodes, id, why)
  error("can't restore " .. std.borrow "snapshot/path"(nodes, id) .. ": " .. why, 0)
end

-- Returns a function that turns a value of a node into the real one, and one that gives all of those their contents.
-- An object that can't be made and isn't required gets a stand-in, which is added to `missing`.
local function decoder(nodes, required, missing)
  local made, queue = {}, {}
  local find_code = std.borrow "snapshot/prototypes"()
  local decode

  local function stand_in(id, why)
    if id <= required then
      fail(nodes, id, why)
    end
    missing[#missing + 1] = { id = id, why = why }
    return missing[#missing]
  end

  local function lacks(id, what)
    return stand_in(id, "these scripts have no " .. what)
  end

  local function make(id, node, is_variable)
    if is_variable then
      return node[1] and new_variable() or variables[node.variable] or new_variable(lacks(id, node.variable))
    elseif node.lost then
      return stand_in(id, "it is " .. node.lost .. ", and `restore` has not made it anew")
    elseif node.code then
      local code = nodes[node.code[1]]
      local dump, line = find_code(code.script, code.dump)
      return dump and std.load(dump, "", "b") or lacks(id, "function like that of " .. code.script .. ":" .. line)
    elseif not (node[1] or objects[node.name]) then
      catalog.name_library_functions()
    end
    return node[1] and {} or objects[node.name] or lacks(id, node.name)
  end

  function decode(value, is_variable)
    if type(value) ~= "table" then
      return value
    end
    local id = value[1]
    if not made[id] then
      made[id] = make(id, nodes[id], is_variable)
      queue[#queue + 1] = nodes[id][1] and { made[id], nodes[id], is_variable }
    end
    return made[id]
  end

  local function fill(object, node, is_variable)
    if is_variable then
      debug.setupvalue(object.owner, object.index, decode(node[1].value))
    elseif node.code then
      for index = 1, type(object) == "function" and debug.getinfo(object, "u").nups or 0 do
        local variable = decode(node[1][debug.getupvalue(object, index)], true)
        debug.upvaluejoin(object, index, variable.owner, variable.index)
      end
    else
      for key, value in next, node[1] do
        object[decode(key)] = decode(value)
      end
      debug.setmetatable(object, decode(node.meta))
    end
  end

  return decode, function()
    for _, entry in ipairs(queue) do
      fill(entry[1], entry[2], entry[3])
    end
    return made
  end
end

local function restore_serials(snapshot, made)
  local saved, is_taken = {}, {}
  for id, node in ipairs(snapshot.nodes) do
    local object = node.serial and (made[id] or not node[1] and objects[node.name])
    if object then
      saved[object], is_taken[node.serial] = node.serial, true
    end
  end
  -- No two objects may tie, and `on_create` has counted from 1 again.
  for object, serial in next, serials do
    serials[object] = is_taken[serial] and serial + 0.5 or serial
  end
  for object, serial in next, saved do
    serials[object] = serial
  end
  mending.last_serial = math.max(mending.last_serial, snapshot.last_serial)
end

-- Returns a function that tells whether a place still holds this value, and a table the same fields.
local function watch(value)
  local fields = type(value) == "table" and catalog.copy(value)
  return function(now)
    return is_same(now, value) and not (fields and catalog.differs(value, fields))
  end
end

-- This and the next add functions to `changes`. Each makes its change, unless `restore` has seen to that place itself.
local function add_variable_change(changes, variable, value)
  local is_untouched = watch(value_of(variable))
  changes[#changes + 1] = function()
    return is_untouched(value_of(variable)) and function()
      debug.setupvalue(variable.owner, variable.index, value)
    end
  end
end

local function add_table_changes(changes, t, node, nodes, decode)
  local is_all_untouched, was_untouched = watch(t), nil
  local function add(key, value, replaced)
    local is_untouched = watch(rawget(t, key))
    changes[#changes + 1] = function()
      was_untouched = was_untouched or was_untouched == nil and is_all_untouched(t)
      -- A list or a set is the hook's as a whole.
      return (was_untouched or type(key) == "string") and is_untouched(rawget(t, key)) and function()
        rawset(t, replaced or key, nil)
        rawset(t, key, value)
      end
    end
  end
  local function add_encoded(key, value)
    add(decode(key), value, type(key) == "table" and objects[nodes[key[1]].name])
  end
  -- A key with no name is part of what `on_create` made for `save`, which the snapshot replaces.
  for key in next, t do
    if mending.IS_OBJECT[type(key)] and not catalog.names[key] then
      add(key, nil)
    end
  end
  for key, value in next, node[1] do
    add_encoded(key, decode(value))
  end
  for _, key in ipairs(node.removed) do
    add_encoded(key, nil)
  end
end

-- A stand-in does no harm if `restore` has replaced the field that held it.
local function require_unused(missing, nodes)
  local roots = { objects.room, objects.kind, _G }
  for _, variable in next, variables do
    roots[#roots + 1] = not catalog.of_room[variable.owner] and value_of(variable) or nil
  end
  local in_use = catalog.reachable(roots, {})
  for _, stand_in in ipairs(missing) do
    if in_use[stand_in] then
      fail(nodes, stand_in.id, stand_in.why)
    end
  end
end

return function(bytes, restore)
  local snapshot = use("pack").unpack(bytes)
  local nodes, changes, missing = snapshot.nodes, {}, {}
  for _, name in ipairs(snapshot.modules) do
    if package.searchpath(name, package.path) or name == "tactus" or name == "tactus.grid" then
      catalog.require(name)
    end
  end

  -- The changes to a variable that newer scripts no longer have are dropped.
  local decode, fill_all = decoder(nodes, snapshot.required, missing)
  local values = decode { 1 }
  for _, node in ipairs(nodes) do
    if variables[node.of_variable] then
      add_variable_change(changes, variables[node.of_variable], decode(node[1].value))
    elseif type(objects[node.of]) == "table" then
      add_table_changes(changes, objects[node.of], node, nodes, decode)
    end
  end
  restore_serials(snapshot, fill_all())

  restore(values)
  -- All are judged before any is made, or one would look like the work of the hook to another.
  for i, change in ipairs(changes) do
    changes[i] = change()
  end
  for i = 1, #changes do
    if changes[i] then
      changes[i]()
    end
  end
  if #missing > 0 then
    require_unused(missing, nodes)
  end
end
