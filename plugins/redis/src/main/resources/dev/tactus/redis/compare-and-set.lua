-- Sets a string if it has the expected value, and gives the value that it then has.
-- A missing key counts as an empty string.
local held, expected, value = redis.call('GET', KEYS[1]) or '', ARGV[1], ARGV[2]
if held ~= expected then return { held } end
redis.call('SET', KEYS[1], value)
return { value }
