-- Every write by a match's owner. Each checks the owner and the epoch, and changes nothing when it
-- is repeated. KEYS[1] is the match. ARGV: the operation, the match's id, this node, its epoch, the
-- last frame number that Redis has acknowledged to it, and then the operation's arguments.
-- luacheck: read globals index_entry unlist_match ignore_maxmemory use_memory_reserve
local HEAD_BYTES, SNAPSHOT, FIRST_ARG = 15, '872', 6
local match, operation, id, node = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local my_epoch, acknowledged = tonumber(ARGV[4]), tonumber(ARGV[5])

local state = redis.call('HMGET', match, 'owner', 'epoch', 'part', 'last', 'bytes', 'ended')
local owner, epoch, part, ended = state[1], tonumber(state[2]), state[3], state[6]
local last, bytes = tonumber(state[4]), tonumber(state[5])

-- A node that has forgotten its epoch sends 0, and then only its name is checked. One that knows the
-- match to be over sends no name, and finishes it whoever owns it.
local function is_taken()
  if not owner or node == '' then return false end
  if my_epoch == 0 then return owner ~= node end
  return epoch > my_epoch or (epoch == my_epoch and owner ~= node)
end

local function refusal()
  if not owner then return { 'lost', 'Redis has no such match' } end
  if epoch < my_epoch then return { 'lost', 'Redis has epoch ' .. epoch .. ', not ' .. my_epoch } end
  if ended then return { 'ended', 'it has ended' } end
  if last < acknowledged then
    return { 'lost', 'Redis has ' .. last .. ' frames, not ' .. acknowledged }
  end
  if last == acknowledged and last > 0 and redis.call('EXISTS', KEYS[2]) == 0 then
    return { 'lost', 'its stream is gone' }
  end
end

-- Adds the frames in ARGV[from..to], except those that an earlier try has added.
local function add(stream, number, from, to)
  for i = from, to, 3 do
    if number > last then
      local cmd, data = ARGV[i], ARGV[i + 2]
      redis.call('XADD', stream, number .. '-0', 'cmd', cmd, 'seconds', ARGV[i + 1], 'data', data)
      if cmd == SNAPSHOT then redis.call('HSET', match, 'snapshot', number, 'snapshot_at', bytes) end
      last, bytes = number, bytes + HEAD_BYTES + #data
    end
    number = number + 1
  end
  redis.call('HSET', match, 'last', last, 'bytes', bytes)
end

local function finish_part(finished, name)
  redis.call('HSET', match, 'name:' .. part, name, 'bytes:' .. part, bytes)
  redis.call('HINCRBY', match, 'parts', 1)
  redis.call('HDEL', match, 'snapshot', 'snapshot_at')
  redis.call('RPUSH', finished, id .. ' ' .. part .. ' ' .. name)
end

local writes = {}

-- KEYS: the stream. ARGV: frames.
function writes.append()
  add(KEYS[2], acknowledged + 1, FIRST_ARG, #ARGV)
end

-- KEYS: the stream, the next one, the finished parts. ARGV: a name, the last frame, the first ones.
function writes.roll()
  if last > acknowledged then return end
  add(KEYS[2], last + 1, FIRST_ARG + 1, FIRST_ARG + 3)
  finish_part(KEYS[4], ARGV[FIRST_ARG])
  redis.call('HINCRBY', match, 'part', 1)
  bytes = 0
  add(KEYS[3], last + 1, FIRST_ARG + 4, #ARGV)
end

-- KEYS: the stream. ARGV: the last frame that stays, the size to its end, and the latest snapshot's
-- number and position. A cut uses up a frame number, so the owner notices if Redis loses it.
function writes.cut()
  if last > acknowledged then return end
  ignore_maxmemory(match)
  local kept, size, snapshot, snapshot_at = unpack(ARGV, FIRST_ARG)
  redis.call('HSET', match, 'last', last + 1, 'bytes', size, 'snapshot', snapshot, 'snapshot_at', snapshot_at)
  for number = kept + 1, last do
    redis.call('XDEL', KEYS[2], number .. '-0')
  end
end

if is_taken() then return { 'taken', owner .. ' has it, at epoch ' .. epoch } end

-- KEYS: the running matches, the finished parts, the index by owner. ARGV: a name.
-- It also works after Redis has lost writes, and keeps what is left.
if operation == 'finish' then
  ignore_maxmemory(match)
  if owner and not ended then
    finish_part(KEYS[3], ARGV[FIRST_ARG])
    redis.call('HSET', match, 'ended', 1)
  end
  unlist_match(KEYS[2], KEYS[4], id)
  return { 'ok' }
end

if owner then use_memory_reserve(match, true) end

-- The first append makes the match. Its further KEYS: the running matches, the index by owner, and
-- the mark that exists once this node has been fenced.
if not owner and acknowledged == 0 then
  if redis.call('EXISTS', KEYS[5]) == 1 then return { 'fenced', node .. ' has been barred' } end
  redis.call('HSET', match, 'owner', node, 'epoch', 1, 'part', 0, 'last', 0, 'bytes', 0)
  redis.call('HSET', KEYS[3], id, node)
  redis.call('ZADD', KEYS[4], 0, index_entry(node, 'match:' .. id))
  owner, epoch, last, bytes = node, 1, 0, 0
end

return refusal() or writes[operation]() or { 'ok' }
