-- Takes a running match over. KEYS: the match, the running matches. ARGV: the match's id, this
-- node, the expected owner, and a ticket that rises with each of this node's claims, so that a
-- repeat which arrives late raises the epoch no further.
local match, id, node, from, ticket = KEYS[1], ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
local owner, ended, last_ticket = unpack(redis.call('HMGET', match, 'owner', 'ended', 'ticket'))

if not owner then redis.call('HDEL', KEYS[2], id) end
if ended or (owner ~= node and owner ~= from) then return {} end
if owner ~= node or ticket > tonumber(last_ticket or 0) then
  redis.call('HSET', match, 'owner', node, 'ticket', ticket)
  redis.call('HINCRBY', match, 'epoch', 1)
  redis.call('HSET', KEYS[2], id, node)
end
return redis.call('HMGET', match, 'epoch', 'part', 'last', 'bytes')
