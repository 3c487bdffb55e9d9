-- The node runs this file at boot, as a service. It launches the others.
local tactus = require "tactus"

tactus.launch "ladder"
