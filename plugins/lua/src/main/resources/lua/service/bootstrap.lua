-- Launches the config's `start` service.
local skynet = require "skynet"
local use = ...

skynet.start(function()
  if not pcall(skynet.newservice, skynet.getenv "start" or "main") then
    use("messages").node.give_up()
  end
  skynet.exit()
end)
