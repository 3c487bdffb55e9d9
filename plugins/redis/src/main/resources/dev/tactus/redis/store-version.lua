-- Put in front of each script that uses a bucket of the store. KEYS[1] is the bucket's version, a hash.
-- `writes` counts its writes. `era` changes whenever Redis has restarted or failed over, and `end:ERA`
-- is the count at which an earlier era ended. So later writes can't hide that earlier ones were lost.
-- ARGV begins with the era and the count that the caller has seen. A script answers with the version
-- and its result, or with only the version if the bucket lacks what the caller has seen.
local version = KEYS[1]
local era, writes = unpack(redis.call("HMGET", version, "era", "writes"))
era, writes = era or "0", writes or "0"

local reached = era == ARGV[1] and writes or redis.call("HGET", version, "end:" .. ARGV[1]) or 0
if tonumber(reached) < tonumber(ARGV[2]) then return { era, writes } end

-- luacheck: push ignore 211
local function count_write()
  writes = string.format("%d", redis.call("HINCRBY", version, "writes", 1))
end

local function answer(result)
  return { era, writes, result }
end
-- luacheck: pop

