-- Writes what skynet.error is given: to the config's `logger` file, or else to stdout.
local skynet = require "skynet"

local path = skynet.getenv "logger"
local out = path and assert(io.open(path, "a")) or io.stdout

local function stamp()
  local now = skynet.time()
  return path and os.date("%d/%m/%y %H:%M:%S", now // 1) .. string.format(".%02d ", now * 100 // 1 % 100) or ""
end

skynet.register_protocol {
  name = "text",
  id = skynet.PTYPE_TEXT,
  unpack = skynet.tostring,
  dispatch = function(_, source, text)
    out:write(stamp() .. "[" .. skynet.address(source) .. "] " .. text .. "\n"):flush()
  end,
}
