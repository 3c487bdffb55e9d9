-- "echo": the stock gate forwards each frame to its connection's agent, which writes it back.
-- Agents are used again, so that no launch falls inside a measurement.
local skynet = require "skynet"
local socket = require "skynet.socket"

local function agent()
	skynet.register_protocol {
		name = "client",
		id = skynet.PTYPE_CLIENT,
		unpack = skynet.tostring,
		dispatch = function(fd, _, body)
			skynet.ignoreret() -- the gate puts the fd where the session would be
			socket.write(fd, string.pack(">s2", body))
		end,
	}
end

local function main()
	local gate = skynet.newservice "gate"
	local busy, spare = {}, {}
	skynet.dispatch("lua", function(_, _, _, event, fd)
		if event == "open" then
			busy[fd] = table.remove(spare) or skynet.newservice(SERVICE_NAME, "agent")
			skynet.call(gate, "lua", "forward", fd, 0, busy[fd])
		elseif (event == "close" or event == "error") and busy[fd] then
			table.insert(spare, busy[fd])
			busy[fd] = nil
			skynet.call(gate, "lua", "kick", fd)
		end
	end)
	local _, port = skynet.call(gate, "lua", "open",
		{ address = "127.0.0.1", port = 0, nodelay = true, backlog = 1024 })
	skynet.error("tcp://127.0.0.1:" .. port)
	skynet.error "skynet ready"
end

skynet.start(... == "agent" and agent or main)
