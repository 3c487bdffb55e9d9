-- What Tactus gives a script. A room has only the first part: it does the rest through `room`.
local use = ...
local host, join, packing = use "host", use "join", use "pack"

local system, text = host.module "system", host.module "text"

local tactus = {
  settings = system.settings(),
  json = { encode = text.to_json, decode = text.from_json },
  base64 = { encode = text.to_base64, decode = text.from_base64 },
  log = {},
}

for _, level in ipairs { "debug", "info", "warn", "error" } do
  tactus.log[level] = function(...)
    system.log(level, join(" ", ...))
  end
end

function tactus.array(items)
  return setmetatable(items or {}, packing.ARRAY)
end

function tactus.refuse(reason, message)
  error(use("failures").new(422, tostring(reason), message))
end

if host.module "service" then
  use("node").add_to(tactus)
end

return tactus
