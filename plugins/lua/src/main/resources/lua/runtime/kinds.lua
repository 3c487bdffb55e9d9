-- A kind of room is the table that rooms/<kind>.lua returns: its settings and its hooks.
local use = ...

local HOOKS = " on_create on_join on_drop on_reconnect on_leave on_input on_tick on_close"
  .. " view view_for weight save restore admit "
local HANDLERS = " actions messages results "

local kinds = {}

function kinds.load(name)
  local kind = dofile("rooms/" .. name .. ".lua")
  if type(kind) ~= "table" then
    error("rooms/" .. name .. ".lua must return a table", 0)
  end
  return kind
end

-- Returns what is wrong with a table of handlers, if anything is.
local function check_handlers(group, handlers)
  for key, handler in pairs(handlers) do
    if group == "actions" and not (math.type(key) == "integer" and key >= 0 and key < 1 << 31) then
      return "the keys of actions are whole numbers from 0, not " .. tostring(key)
    elseif group ~= "actions" and type(key) ~= "string" then
      return "the keys of " .. group .. " are names, not " .. tostring(key)
    elseif type(handler) ~= "function" then
      return group .. "[" .. key .. "] must be a function"
    end
  end
end

-- The kind's settings, and the names of its hooks. Java refuses a key that it doesn't know.
function kinds.describe(name)
  local settings = { hooks = setmetatable({}, use("pack").ARRAY) }
  for key, value in pairs(kinds.load(name)) do
    local word, mistake = " " .. tostring(key) .. " ", nil
    local wanted = HOOKS:find(word, 1, true) and "function" or HANDLERS:find(word, 1, true) and "table"
    if wanted and type(value) ~= wanted then
      mistake = key .. " must be a " .. wanted
    elseif wanted == "table" then
      mistake = check_handlers(key, value)
    elseif wanted then
      table.insert(settings.hooks, key)
    elseif type(value) == "function" or key == "hooks" then
      mistake = tostring(key) .. " is no hook; the hooks are" .. HOOKS
    else
      settings[key] = math.type(value) and math.tointeger(value) or value
    end
    if mistake then
      error("rooms/" .. name .. ".lua: " .. mistake, 0)
    end
  end
  return settings
end

return kinds
