-- Runs the function that skynet.service.new was given, which comes as its first message.
local use, name = ...
local skynet, service = require "skynet", use "service"

skynet.dispatch("lua", function(_, _, code, ...)
  use("messages").protocols.lua.dispatch = nil
  -- Lua doesn't check bytecode, and any script can send this message.
  if not use("messages").node.is_vouched_for(code) then
    error("this code is not from skynet.service", 0)
  end
  use("std").borrow("loader").with_inits(use("std").load(code, name, "b"), ...)
  if service.on_start then
    service.on_start()
  end
  skynet.ret()
end)
