-- Services of which a node has one.
local use = ...
local skynet, node = require "skynet", use("messages").node

local unique = {}

-- The service that Tactus brings under this name, launched when it is first needed.
function unique.system(name)
  return node.system(name)
end

-- A node is all there is, so a global service is like any other.
local function ask(command, global, ...)
  if global == true then
    return ask(command, ...)
  end
  return assert(skynet.call(unique.system "service_mgr", "lua", command, global, ...))
end

function unique.uniqueservice(...)
  return ask("launch", ...)
end

function unique.queryservice(...)
  return ask("query", ...)
end

return unique
