-- Unique services whose code is a function rather than a file.
local use = ...
local std, unique, node = use "std", use "unique", use("messages").node

local service = {}
local addresses = {}

local function dump(main)
  local first = std.debug.getupvalue(main, 1)
  local captured = first ~= "_ENV" and first or std.debug.getupvalue(main, 2)
  if captured then
    error("a service's function runs in another VM, so it can't use the local '" .. captured .. "'", 3)
  end
  local code = std.dump(main)
  node.vouch_for(code)
  return code
end

function service.new(name, main, ...)
  addresses[name] = unique.ask("launch", "functions", name, dump(main), ...)
  return addresses[name]
end

-- Waits until some service has made it.
function service.query(name)
  addresses[name] = addresses[name] or unique.ask("query", "functions", name)
  return addresses[name]
end

-- Kills it, and frees its name. Returns whether it was running.
function service.close(name)
  local address = unique.ask("forget", "functions", name)
  addresses[name] = nil
  if address then
    node.kill(address)
  end
  return address ~= nil
end

return service
