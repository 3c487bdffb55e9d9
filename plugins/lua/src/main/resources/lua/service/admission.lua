-- Runs a kind's `admit` hook, outside any room.
local use, name = ...
local tactus = require "tactus"

tactus.on("admit", use("kinds").load(name).admit)
