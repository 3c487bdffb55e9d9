-- A tree of values that all the node's services share. Each function takes a path of keys.
local use = ...
local skynet, unique = require "skynet", use "unique"

local datacenter = {}

for _, command in ipairs { "get", "set", "wait" } do
  datacenter[command] = function(...)
    return skynet.call(unique.system "datacenterd", "lua", command, ...)
  end
end

return datacenter
