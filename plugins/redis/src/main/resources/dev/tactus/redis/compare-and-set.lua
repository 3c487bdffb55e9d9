-- Sets a string if it has the expected value, and gives the value that it then has.
-- An empty value stands for no key.
local held, expected, value = redis.call('GET', KEYS[1]) or '', ARGV[1], ARGV[2]
if held ~= expected then return { held } end
if value == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], value) end
return { value }
