-- What the nodes and the operator tell each other of lost data. KEYS[1] is a hash: `found` describes a
-- loss that some node has found, and `accepted` is when the operator last accepted one, in milliseconds.
local loss, operation = KEYS[1], ARGV[1]
local accepted = redis.call("HGET", loss, "accepted") or "0"
local found = redis.call("HGET", loss, "found")

-- A script that begins with a delete may write at maxmemory. A report is dropped if the loss has been
-- accepted since the node last read this.
if operation == "report" and ARGV[2] == accepted and not found then
  redis.call("HDEL", loss, "found")
  redis.call("HSET", loss, "found", ARGV[3])
elseif operation == "accept" then
  redis.call("HDEL", loss, "found")
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  redis.call("HSET", loss, "accepted", string.format("%d", math.max(accepted + 1, now)))
end
return { accepted, found or nil }
