-- Writes a snapshot: the packed table { nodes, required, modules, last_serial }. In a node, { n } stands for the node
-- n. The first node has what `save` returned. Those after the first `required` are for the fields of `room`.
--
--   a table               { fields, meta }; with `name` if it takes the place of one of the catalog's
--   one of the catalog's  { name }
--   a closure             { its variables by their names, code }, where the node of its code is { script, dump }
--   a variable            { { value = value } }, or { variable } with its name in the catalog
--   a change              { fields, removed, of } for a table of the catalog, or { { value = value }, of_variable }
--   what can't be saved   { lost }, which says what it is. It is never a required node.
--
-- Any object's node may have its `serial`.
local use = ...
local catalog, mending, std = use "snapshot/catalog", use "mending", use "std"

local serials, system = use("determinism").serials, use("host").module "system"
local names, originals, IS_OBJECT, is_same = catalog.names, catalog.originals, mending.IS_OBJECT, catalog.is_same
local next, type, rawget, rawequal, sub, globals = std.next, type, rawget, rawequal, string.sub, _G
local getmetatable, getinfo = std.debug.getmetatable, std.debug.getinfo
local getupvalue, upvalueid = std.debug.getupvalue, std.debug.upvalueid

-- A class is code, so its objects get the methods of the scripts that restore them.
local function is_code(object)
  local is_root = rawequal(object, globals) or rawequal(object, catalog.objects.room)
  return not originals[object] or is_root or rawget(object, "__index") ~= nil
end

-- Whether a table of the catalog, and all that it holds, is as its script has defined it. `known` has those found so.
local function is_constant(t, known)
  local queue, seen = { t }, { [t] = true }
  local function visit(value)
    if type(value) == "table" and not (seen[value] or known[value] or is_code(value)) then
      seen[value], queue[#queue + 1] = true, value
    end
  end
  for _, inner in ipairs(queue) do
    if catalog.created[inner] or catalog.differs(inner, originals[inner]) then
      return false
    end
    for key, value in next, inner do
      visit(key)
      visit(value)
    end
  end
  for inner in next, seen do
    known[inner] = true
  end
  return true
end

return function(room, values)
  local nodes, references, constants, copied = {}, {}, {}, {}
  -- By node: the function that fills it in, and its argument.
  local fillers, sources, filled = {}, {}, 0
  local is_in_changes, required = false, nil
  local fill_table, fill_closure

  local function add(node, fill, source)
    local id = #nodes + 1
    nodes[id], fillers[id], sources[id] = node, fill, source
    return { id }
  end

  local function copy(t)
    references[t], copied[t] = add({ name = names[t], serial = serials[t] }, fill_table, t), names[t]
    return references[t]
  end

  local function encode(value, is_class)
    local kind = type(value)
    if kind == "function" and not (names[value] or catalog.is_scripted(value)) then
      catalog.name_library_functions()
    end
    if not IS_OBJECT[kind] or references[value] then
      return references[value] or value
    elseif not names[value] then
      references[value] = add({ serial = serials[value] }, kind == "table" and fill_table or fill_closure, value)
    elseif is_class or is_in_changes or is_code(value) or constants[value] or is_constant(value, constants) then
      references[value] = add { name = names[value], serial = serials[value] }
    else
      copy(value)
    end
    return references[value]
  end

  function fill_table(node, t)
    local fields = {}
    for key, value in next, t do
      fields[encode(key)] = encode(value, key == "__index")
    end
    node[1], node.meta = fields, encode(getmetatable(t), true)
  end

  -- `restore` may make a field of `room` anew, so only the reader can tell whether one is missed.
  local function refuse(node, what)
    node.lost = what
    if required then
      return
    end
    error("can't save " .. std.borrow "snapshot/path"(nodes, filled) .. ": it is " .. what, 0)
  end

  local function fill_variable(node, upvalue)
    node[1] = { value = encode(upvalue[1]) }
  end

  local function encode_variable(f, index)
    local id, name, value = upvalueid(f, index), getupvalue(f, index)
    local own = catalog.variables[id]
    references[id] = references[id] or own and add { variable = own.name } or add({}, fill_variable, { value })
    return name, references[id]
  end

  local codes = {}
  function fill_closure(node, f)
    if type(f) ~= "function" then
      return refuse(node, "a coroutine")
    end
    local info = getinfo(f, "Su")
    local script = sub(info.source, 2)
    local dump = sub(info.source, 1, 1) == "@" and std.dump(f)
    if not (codes[dump] or dump and system.has_script(script)) then
      local is_native = info.what == "C"
      return refuse(node, is_native and "a wrapped coroutine or an iterator" or "a function that no script's file has")
    end
    codes[dump] = codes[dump] or add { script = script, dump = dump }
    node[1], node.code = {}, codes[dump]
    for index = 1, info.nups do
      local name, variable = encode_variable(f, index)
      node[1][name] = variable
    end
  end

  local function fill_all()
    while filled < #nodes do
      filled = filled + 1
      if fillers[filled] then
        fillers[filled](nodes[filled], sources[filled])
      end
    end
  end

  local function has_changed(value, original)
    return not is_same(value, original) or copied[value] or IS_OBJECT[type(value)] and not names[value]
  end

  local function add_changes_of(t, original)
    local fields, removed = {}, {}
    for key, value in next, t do
      if has_changed(value, original[key]) or has_changed(key, key) then
        fields[key] = value
      end
    end
    for key in next, original do
      if rawget(t, key) == nil then
        removed[#removed + 1] = encode(key)
      end
    end
    if next(fields) ~= nil or #removed > 0 then
      add({ removed = removed, of = names[t] }, fill_table, fields)
    end
  end

  local function add_changes(of_room)
    for t, original in next, originals do
      if not copied[t] and catalog.of_room[t] == of_room then
        add_changes_of(t, original)
      end
    end
    for name, variable in next, catalog.variables do
      if name == variable.name and catalog.of_room[variable.owner] == of_room then
        local _, value = getupvalue(variable.owner, variable.index)
        if has_changed(value, variable.original) then
          add({ of_variable = name }, fill_variable, { value })
        end
      end
    end
    fill_all()
  end

  -- What `save` returns is always a copy, since `restore` may empty the table that it came from.
  local saved = { n = values.n }
  add { saved }
  for i = 1, values.n do
    local value = rawequal(values[i], room) and catalog.copy(room) or values[i]
    saved[i] = originals[value] and not references[value] and copy(value) or encode(value)
  end
  fill_all()

  is_in_changes = true
  add_changes(nil)
  required = #nodes
  add_changes(true)
  for object, serial in next, serials do
    if serial > catalog.last_serial and names[object] then
      encode(object)
    end
  end

  return use("pack").pack {
    nodes = nodes,
    required = required,
    modules = catalog.late_modules,
    last_serial = mending.last_serial,
  }
end
