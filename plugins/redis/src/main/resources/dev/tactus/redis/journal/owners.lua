-- The owner table's operations on one shard. KEYS[1] begins the shard's key names and never exists
-- itself, and KEYS[2] is the index by owner. With a missing key among two declared ones, Redis
-- refuses the whole script while the slot is moving, so it never sees half of the shard.
-- ARGV: the operation, then its arguments. An owner is answered as its node, epoch and value.
-- luacheck: read globals index_entry unlist_match ignore_maxmemory
local FENCE_SECONDS = 30 * 24 * 3600
local base, index = KEYS[1], KEYS[2]
local running = base .. 'running'
local call = redis.call
local operations = {}

local function is_match(key)
  return key:sub(1, 6) == 'match:'
end

local function match_id(key)
  return key:match('^match:(%d+)$')
end

-- A match's owner is in the journal's own hash, where each write checks it.
local function hash_of(key)
  return base .. (match_id(key) or 'owner:' .. key)
end

local function owner_of(key)
  local node, epoch, value, ended = unpack(call('HMGET', hash_of(key), 'owner', 'epoch', 'value', 'ended'))
  return node and not ended and { node, epoch, value or '' } or {}
end

-- An empty epoch stands for no owner.
local function is_owner(owner, node, epoch)
  if epoch == '' then return #owner == 0 end
  return owner[1] == node and owner[2] == epoch
end

-- Following the clock keeps epochs rising even after Redis has lost the last one.
local function next_epoch()
  local time = call('TIME')
  local epoch = math.max((call('GET', base .. 'epoch') or 0) + 1, time[1] * 1000000 + time[2])
  epoch = string.format('%d', epoch)
  call('SET', base .. 'epoch', epoch)
  return epoch
end

local function give(key, former, node, value)
  if former then call('ZREM', index, index_entry(former, key)) end
  call('ZADD', index, 0, index_entry(node, key))
  if is_match(key) then
    call('HSET', hash_of(key), 'owner', node)
    call('HINCRBY', hash_of(key), 'epoch', 1)
    call('HSET', running, match_id(key), node)
  else
    call('HSET', hash_of(key), 'owner', node, 'epoch', next_epoch(), 'value', value)
  end
end

operations.owner = owner_of

-- For a match, the owner is followed by whether this call changed it, and by the record's end.
function operations.claim(key, from_node, from_epoch, node, value)
  local owner = owner_of(key)
  if is_match(key) and #owner == 0 then return owner end
  local is_allowed = is_owner(owner, from_node, from_epoch) and call('EXISTS', base .. 'fenced:' .. node) == 0
  if is_allowed then
    give(key, owner[1], node, value)
    owner = owner_of(key)
  end
  if not is_match(key) then return owner end
  local part, last, bytes = unpack(call('HMGET', hash_of(key), 'part', 'last', 'bytes'))
  return { owner[1], owner[2], owner[3], is_allowed and '1' or '0', part, last, bytes }
end

function operations.release(key, node, epoch)
  local owner = owner_of(key)
  if is_match(key) or not is_owner(owner, node, epoch) then return owner end
  call('DEL', hash_of(key))
  call('ZREM', index, index_entry(node, key))
  return {}
end

-- Gives a list of keys, each followed by its owner.
function operations.fence(node)
  call('SET', base .. 'fenced:' .. node, '', 'EX', FENCE_SECONDS)
  local start, found = index_entry(node, ''), {}
  for _, entry in ipairs(call('ZRANGEBYLEX', index, '[' .. start, '(' .. start .. '\255')) do
    local key = entry:sub(#start + 1)
    local owner = owner_of(key)
    if owner[1] == node then
      found[#found + 1] = key
      found[#found + 1] = owner
    else -- Redis has lost the key's hash, so there is nothing to fail over.
      call('ZREM', index, entry)
      if #owner == 0 and match_id(key) then unlist_match(running, index, match_id(key)) end
    end
  end
  return found
end

local function subscribers_of(key)
  return base .. 'subscribers:' .. key
end

local function version_of(key, subscriber)
  return tonumber(call('HGET', subscribers_of(key), subscriber) or -1)
end

function operations.subscribe(key, subscriber, version)
  if tonumber(version) > version_of(key, subscriber) then call('HSET', subscribers_of(key), subscriber, version) end
  return owner_of(key)
end

function operations.unsubscribe(key, subscriber, version)
  if tonumber(version) >= version_of(key, subscriber) then call('HDEL', subscribers_of(key), subscriber) end
  return {}
end

function operations.subscribers(key)
  return call('HGETALL', subscribers_of(key))
end

ignore_maxmemory(base)
return operations[ARGV[1]](unpack(ARGV, 2))
