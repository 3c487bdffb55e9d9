-- A kind of room is the table that rooms/<kind>.lua returns: its settings and its hooks.
local use = ...

local HOOKS = " on_create on_join on_drop on_reconnect on_leave on_tick on_close view view_for save restore admit "
local HANDLERS = " actions messages results "

local kinds = {}

function kinds.load(name)
  local kind = dofile("rooms/" .. name .. ".lua")
  if type(kind) ~= "table" then
    error("rooms/" .. name .. ".lua must return a table", 0)
  end
  return kind
end

-- The kind's settings, and the names of its hooks. Java refuses a key that it doesn't know.
function kinds.describe(name)
  local settings = { hooks = setmetatable({}, use("pack").ARRAY) }
  for key, value in pairs(kinds.load(name)) do
    local word = " " .. tostring(key) .. " "
    local wanted = HOOKS:find(word, 1, true) and "function" or HANDLERS:find(word, 1, true) and "table"
    if wanted and type(value) ~= wanted then
      error("rooms/" .. name .. ".lua: " .. key .. " must be a " .. wanted, 0)
    elseif wanted then
      table.insert(settings.hooks, key)
    elseif type(value) == "function" then
      error("rooms/" .. name .. ".lua: " .. tostring(key) .. " is no hook; the hooks are" .. HOOKS, 0)
    else
      settings[key] = value
    end
  end
  return settings
end

return kinds
