-- "churn COUNT". Starts COUNT services in turn; each answers one call and exits. The first fifth
-- warms the process up, and the figure is its growth over the rest.
local skynet = require "skynet"

local arg = ...

if arg == "child" then
	return skynet.start(function()
		skynet.dispatch("lua", function(_, _, number)
			skynet.retpack(number)
			skynet.exit()
		end)
	end)
end

local bench = require "bench"

local function churn(count)
	for number = 1, count do
		assert(skynet.call(skynet.newservice(SERVICE_NAME, "child"), "lua", number) == number)
	end
	return bench.memory_kb "VmRSS", bench.seconds()
end

skynet.start(function()
	local count = tonumber(arg)
	local counted = count - count // 5
	local rss0, time0 = churn(count - counted)
	local rss1, time1 = churn(counted)
	bench.finish('{"services":%d,"lives_per_s":%.0f,"rss_bytes_per_service":%.0f}',
		count, counted / (time1 - time0), (rss1 - rss0) * 1024 / counted)
end)
