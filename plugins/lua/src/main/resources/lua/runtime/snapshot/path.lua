-- The way to a node of a snapshot, for an error: such as `saved.enemies[2].brain`.
local use = ...

local next = use("std").next

local LONGEST <const> = 40

local function step_of(node, key)
  if node.code then
    return " > upvalue " .. key
  elseif type(key) == "table" then
    return "[an object]"
  end
  return type(key) == "string" and key:find "^[%a_][%w_]*$" and "." .. key or ("[%q]"):format(key)
end

return function(nodes, target)
  local parents, steps = {}, {}
  local function note(reference, parent, step)
    if type(reference) == "table" and not parents[reference[1]] then
      parents[reference[1]], steps[reference[1]] = parent, step
    end
  end
  local is_variable = {}
  for id, node in ipairs(nodes) do
    parents[id] = parents[id] or 0
    for key, value in next, node[1] or {} do
      local is_silent = is_variable[id] or node.of_variable or id == 1 and node[1].n == 1
      note(key, id, " > a key")
      note(value, id, is_silent and "" or step_of(node, key))
      if node.code then
        is_variable[value[1]] = true
      end
    end
    note(node.meta, id, " > its metatable")
  end
  local path, id, length = "", target, 0
  while parents[id] > 0 do
    length = length + 1
    path, id = (length < LONGEST and steps[id] or length == LONGEST and " ... " or "") .. path, parents[id]
  end
  return (nodes[id].of or nodes[id].of_variable or nodes[id].name or "saved") .. path
end
