-- Begins a new era if the bucket has none, or if Redis has restarted or failed over, either of which
-- changes its replication id.
-- luacheck: read globals version count_write answer, globals era writes
local info = redis.pcall("INFO", "replication")
local history = type(info) == "string" and info:match("master_replid:(%w+)")

if era == "0" or (history and history ~= redis.call("HGET", version, "history")) then
  redis.call("HDEL", version, "history") -- A script that begins with a delete may write at maxmemory.
  local time = redis.call("TIME")
  redis.call("HSET", version, "end:" .. era, writes, "history", history or "")
  era = string.format("%d", time[1] * 1000000 + time[2])
  redis.call("HSET", version, "era", era)
  count_write()
end
return answer({})
