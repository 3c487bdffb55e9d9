-- Holds the tree of skynet.datacenter.
local skynet = require "skynet"

local root = {}

-- Those who wait, in a tree of the same shape: a node's items answer them, and `below` is by key.
local waits = { below = {} }

local commands = {}

local function find(path)
  local value = root
  for _, key in ipairs(path) do
    if value == nil then
      break
    end
    value = value[key]
  end
  return value
end

-- Those who wait for a key that turns out to be a branch fail.
local function wake(node, path, depth, value)
  local child = node.below[path[depth]]
  if not child then
    return
  end
  for i, respond in ipairs(child) do
    respond(depth == #path, value)
    child[i] = nil
  end
  if depth < #path then
    wake(child, path, depth + 1, value)
  else
    for key in pairs(type(value) == "table" and child.below or {}) do
      if value[key] ~= nil then
        wake(child, { key }, 1, value[key])
      end
    end
  end
  if not next(child.below) then
    node.below[path[depth]] = nil
  end
end

function commands.get(path)
  skynet.retpack(find(path))
end

-- The last of the path is the value. Answers with the one that it replaces.
function commands.set(path)
  local value, branch = path[path.n], root
  path[path.n] = nil
  for i = 1, #path - 1 do
    if branch[path[i]] == nil then
      branch[path[i]] = {}
    end
    branch = branch[path[i]]
  end
  local replaced = branch[path[#path]]
  branch[path[#path]] = value
  if value ~= nil then
    wake(waits, path, 1, value)
  end
  skynet.retpack(replaced)
end

function commands.wait(path)
  if find(path) ~= nil then
    return commands.get(path)
  end
  local node = waits
  for _, key in ipairs(path) do
    node.below[key] = node.below[key] or { below = {} }
    node = node.below[key]
  end
  table.insert(node, skynet.response())
end

skynet.dispatch("lua", function(_, _, command, ...)
  commands[command](table.pack(...))
end)
