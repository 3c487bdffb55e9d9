-- Launches each unique service once, and has those who ask for it wait until it has started.
local skynet = require "skynet"

-- By name: { address } once it has started, { failure } if it couldn't, and who waits until then.
local services = {}

local function launch(service, name, ...)
  service.is_launched = true
  local ok, address = pcall(skynet.newservice, name, ...)
  service.address = ok and address or nil
  service.failure = not service.address and "the service " .. name .. " failed to start" or nil
  for _, token in ipairs(service.waiting) do
    skynet.wakeup(token)
  end
end

skynet.dispatch("lua", function(_, _, command, name, ...)
  local service = services[name] or { waiting = {} }
  services[name] = service
  if command == "launch" and not service.is_launched then
    launch(service, name, ...)
  elseif not (service.address or service.failure) then
    table.insert(service.waiting, (coroutine.running()))
    skynet.wait()
  end
  skynet.retpack(service.address or error(service.failure, 0))
end)
