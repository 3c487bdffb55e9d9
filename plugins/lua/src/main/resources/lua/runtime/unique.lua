-- Services of which a node has one.
local use = ...
local skynet, node = require "skynet", use("messages").node

local unique = {}

-- The service that Tactus brings under this name, launched when it is first needed.
function unique.system(name)
  return node.system(name)
end

-- See service/service_mgr.lua.
function unique.ask(...)
  return skynet.call(unique.system "service_mgr", "lua", ...)
end

-- skynet's `global` flag is ignored: a unique service is always the node's own.
local function without_global(first, ...)
  if first == true then
    return ...
  end
  return first, ...
end

function unique.uniqueservice(...)
  return unique.ask("launch", "files", without_global(...))
end

function unique.queryservice(...)
  return unique.ask("query", "files", without_global(...))
end

return unique
