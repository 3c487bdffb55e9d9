-- Every write by a match's owner. Each is fenced, and changes nothing when repeated.
-- KEYS[1] is the match. ARGV: the operation, the match's id, this node, its epoch, and the last
-- frame number that it was acknowledged; then the operation's own.
local HEAD_BYTES, SNAPSHOT, FIRST_OWN = 15, '872', 6
local match, operation, id, node = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local my_epoch, acknowledged = tonumber(ARGV[4]), tonumber(ARGV[5])

local state = redis.call('HMGET', match, 'owner', 'epoch', 'part', 'last', 'bytes', 'ended')
local owner, epoch, part, ended = state[1], tonumber(state[2]), state[3], state[6]
local last, bytes = tonumber(state[4]), tonumber(state[5])

local function is_taken()
  if not owner then return false end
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

-- Adds the frames in ARGV[from..to], but for those that an earlier try has added.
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

local function shelve(finished, name)
  redis.call('HSET', match, 'name:' .. part, name, 'bytes:' .. part, bytes)
  redis.call('HINCRBY', match, 'parts', 1)
  redis.call('HDEL', match, 'snapshot', 'snapshot_at')
  redis.call('RPUSH', finished, id .. ' ' .. part .. ' ' .. name)
end

local fenced = {}

-- KEYS: the stream, and with a match's first frame, the running matches. ARGV: frames.
function fenced.append()
  add(KEYS[2], acknowledged + 1, FIRST_OWN, #ARGV)
end

-- KEYS: the stream, the next one, the finished parts. ARGV: a name, the last frame, the first ones.
function fenced.roll()
  if last > acknowledged then return end
  add(KEYS[2], last + 1, FIRST_OWN + 1, FIRST_OWN + 3)
  shelve(KEYS[4], ARGV[FIRST_OWN])
  redis.call('HINCRBY', match, 'part', 1)
  bytes = 0
  add(KEYS[3], last + 1, FIRST_OWN + 4, #ARGV)
end

-- KEYS: the stream. ARGV: the last frame that stays, the size to its end, and the latest snapshot's
-- number and position. A cut uses up a number, so that its loss is noticed like a frame's.
function fenced.cut()
  if last > acknowledged then return end
  local kept, size, snapshot, snapshot_at = unpack(ARGV, FIRST_OWN)
  redis.call('HSET', match, 'last', last + 1, 'bytes', size, 'snapshot', snapshot, 'snapshot_at', snapshot_at)
  for number = kept + 1, last do
    redis.call('XDEL', KEYS[2], number .. '-0')
  end
end

if is_taken() then return { 'taken', owner .. ' has it, at epoch ' .. epoch } end

-- KEYS: the running matches, the finished parts. ARGV: a name. After a loss, it keeps what is left.
if operation == 'finish' then
  if owner and not ended then
    shelve(KEYS[3], ARGV[FIRST_OWN])
    redis.call('HSET', match, 'ended', 1)
  end
  redis.call('HDEL', KEYS[2], id)
  return { 'ok' }
end

if not owner and acknowledged == 0 then
  redis.call('HSET', match, 'owner', node, 'epoch', 1, 'part', 0, 'last', 0, 'bytes', 0)
  redis.call('HSET', KEYS[3], id, node)
  owner, epoch, last, bytes = node, 1, 0, 0
end

return refusal() or fenced[operation]() or { 'ok' }
