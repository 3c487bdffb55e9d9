-- Put in front of each script that uses a shard's index of keys by owner. The index is a sorted set
-- in which one node's entries are adjacent, because each begins with the node's name and its length.
-- luacheck: ignore 211

local function index_entry(node, key)
  return #node .. ':' .. node .. key
end

-- Takes a match out of the running ones, and out of the index.
local function unlist_match(running, index, id)
  local owner = redis.call('HGET', running, id)
  if owner then
    redis.call('HDEL', running, id)
    redis.call('ZREM', index, index_entry(owner, 'match:' .. id))
  end
end

