-- Adds to skynet the functions that name, launch and kill services.
local use = ...
local skynet, messages = require "skynet", use "messages"

local node = messages.node

function skynet.name(name, handle)
  if not node.name(name, handle) then
    skynet.error("Can't register the name " .. name .. ": it is taken, or its service is gone")
  end
end

function skynet.register(name)
  skynet.name(name, skynet.self())
end

function skynet.launch(module, ...)
  local command_line = table.concat({ module, ... }, " "):match "^snlua%s+(.*)"
  if not command_line then
    skynet.error("FAILED launch " .. module .. ": Tactus runs no C services")
    return nil
  end
  return use("lifetime").launch(command_line)
end

function skynet.kill(address)
  local handle = messages.resolve(address)
  if handle then
    if use("profile").is_skynet then
      skynet.error("KILL " .. skynet.address(handle))
    end
    node.kill(handle)
  end
end

function skynet.abort()
  node.abort()
end

return skynet
