-- Launches each unique service once, and has those who ask for it wait until it has started.
local skynet = require "skynet"

-- Two sets of names: skynet.uniqueservice's files, and skynet.service's functions. By name:
-- { address } once it has started, { failure } if it couldn't, and who waits until then.
local families = { files = {}, functions = {} }
local launchers = { files = skynet.newservice }

function launchers.functions(name, ...)
  local cell = skynet.newservice("service_cell", name)
  if pcall(skynet.call, cell, "lua", ...) then
    return cell
  end
  skynet.send(cell, "debug", "EXIT")
end

local function launch(service, family, name, ...)
  service.is_launched = true
  local ok, address = pcall(launchers[family], name, ...)
  service.address = ok and address or nil
  service.failure = not service.address and "the service " .. name .. " failed to start" or nil
  for _, token in ipairs(service.waiting) do
    skynet.wakeup(token)
  end
end

skynet.dispatch("lua", function(_, _, command, family, name, ...)
  local services = families[family]
  local service = services[name] or { waiting = {} }
  local is_settled = service.address or service.failure
  if command == "forget" then
    services[name] = not is_settled and services[name] or nil
    return skynet.retpack(service.address)
  end
  services[name] = service
  if command == "launch" and not service.is_launched then
    launch(service, family, name, ...)
  elseif not is_settled then
    table.insert(service.waiting, (coroutine.running()))
    skynet.wait()
  end
  skynet.retpack(service.address or error(service.failure, 0))
end)
