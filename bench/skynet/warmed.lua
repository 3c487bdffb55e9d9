-- "warmed WARMUP PAIRS SECONDS": pingpong.lua as it is, but its first sleep, the warm-up, lasts
-- WARMUP seconds. Its own is too short for a JVM's compilers.
local skynet = require "skynet"

local warmup = tonumber((...))
local sleep = skynet.sleep

function skynet.sleep()
	skynet.sleep = sleep
	sleep(warmup * 100)
end

SERVICE_NAME = "pingpong" -- luacheck: ignore
assert(loadfile(os.getenv "BENCH_DIR" .. "/pingpong.lua"))(select(2, ...))
