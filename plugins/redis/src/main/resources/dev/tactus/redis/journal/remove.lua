-- Deletes a finished part. KEYS: the match, the part's stream, the finished parts. ARGV: the match's
-- id, the part's number and its name. It answers whether this was the last part of an ended match.
-- An ended match is remembered for an hour, so that a former owner learns that it was taken over.
local REMEMBERED_SECONDS = 3600
local match, id, part = KEYS[1], ARGV[1], ARGV[2]

redis.call('LREM', KEYS[3], 1, id .. ' ' .. part .. ' ' .. ARGV[3])
if redis.call('HDEL', match, 'name:' .. part, 'bytes:' .. part) > 0 then
  redis.call('UNLINK', KEYS[2])
  if redis.call('HINCRBY', match, 'parts', -1) == 0 and redis.call('HEXISTS', match, 'ended') == 1 then
    redis.call('EXPIRE', match, REMEMBERED_SECONDS)
    return { 'true' }
  end
end
return { 'false' }
