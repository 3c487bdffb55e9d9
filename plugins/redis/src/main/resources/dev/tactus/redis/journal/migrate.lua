-- Finds one shard's matches of format 1, which are running but aren't in the index by owner, and
-- gives their owners. KEYS: as for owners.lua. With 'index' in ARGV, it also adds them to the index.
-- luacheck: read globals index_entry
local base, index = KEYS[1], KEYS[2]
local running, owners = redis.call('HGETALL', base .. 'running'), {}

for i = 1, #running, 2 do
  local id, owner = running[i], running[i + 1]
  local entry = index_entry(owner, 'match:' .. id)
  if not redis.call('ZSCORE', index, entry) then
    owners[#owners + 1] = owner
    if ARGV[1] == 'index' then
      redis.call('ZADD', index, 0, entry)
      redis.call('HDEL', base .. id, 'ticket') -- Only format 1 used this field.
    end
  end
end
return owners
