-- What Tactus gives a script. A room has only the first part: it does the rest through `room`.
local use = ...
local host, packing = use "host", use "pack"

local system, text = host.module "system", host.module "text"

local tactus = {
  settings = system.settings(),
  json = { encode = text.to_json, decode = text.from_json },
  base64 = { encode = text.to_base64, decode = text.from_base64 },
  log = {},
}

for _, level in ipairs { "debug", "info", "warn", "error" } do
  tactus.log[level] = function(...)
    local words = table.pack(...)
    for i = 1, words.n do
      words[i] = tostring(words[i])
    end
    system.log(level, table.concat(words, " "))
  end
end

function tactus.array(items)
  return setmetatable(items or {}, packing.ARRAY)
end

function tactus.refuse(reason, message)
  error(host.failure(422, tostring(reason), message))
end

if host.module "service" then
  use("node").add_to(tactus)
end

return tactus
