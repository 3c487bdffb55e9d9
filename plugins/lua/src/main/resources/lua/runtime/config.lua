-- Evaluates a skynet config file: its globals are the config, and its only function is `include`.
local config = {}

local function variable(name)
  return os.getenv(name) or error("the environment variable " .. name .. " is not set", 0)
end

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  local text = assert(file:read "a")
  return (text:gsub("^\239\187\191", ""):gsub("%$([%w_]+)", variable))
end

function config.evaluate(first)
  local values, folder = {}, ""

  local function include(name)
    local outer = folder
    local path = (name:find "^[/\\]" or name:find "^%a:") and name or folder .. name
    folder = path:match "^.*[/\\]" or ""
    local ok, text = pcall(read, path)
    if not ok then
      error(path .. ": " .. text:gsub("^.*: ", ""), 0)
    end
    local chunk, why = load(text, "@" .. path, "t", values)
    if not chunk then
      error(why, 0)
    end
    chunk()
    folder = outer
  end

  setmetatable(values, { __index = { include = include } })
  include(first)

  local texts = {}
  for key, value in next, values do
    if type(value) == "table" or type(value) == "function" then
      error("Invalid config table key = " .. tostring(key) .. ": a value is a string, a number or a boolean", 0)
    end
    texts[key] = tostring(value)
  end
  return texts
end

return config
