-- One shelf's running matches, or with a limit in ARGV, its oldest finished parts.
if ARGV[1] then return redis.call('LRANGE', KEYS[1], 0, ARGV[1] - 1) end
return redis.call('HGETALL', KEYS[1])
