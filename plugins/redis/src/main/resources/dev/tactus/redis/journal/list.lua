-- The ids of one shard's running matches. With a limit in ARGV, its oldest finished parts instead.
if ARGV[1] then return redis.call('LRANGE', KEYS[1], 0, ARGV[1] - 1) end
return redis.call('HKEYS', KEYS[1])
