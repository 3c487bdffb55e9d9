-- Adds commands to this service's `debug` protocol.
local use = ...

return {
  reg_debugcmd = function(name, handler)
    use("debugging").commands[name] = handler
  end,
}
