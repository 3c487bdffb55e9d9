-- The nodes' leases, which all live in one slot and are timed by Redis's clock. KEYS[1] begins their
-- key names and never exists itself, which makes Redis refuse the script while the slot is moving.
-- KEYS[2] has each lease's deadline. ARGV: the operation, the prefix of the nodes' channels, and then
-- the operation's arguments.
local RECENT_MILLIS, RECONNECT_MILLIS, BARRED_SECONDS = 60000, 1000, 30 * 24 * 3600
local base, deadlines, channel_prefix = KEYS[1], KEYS[2], ARGV[2]
local servers, state, recent, failovers = base .. 'servers', base .. 'state', base .. 'recent', base .. 'failovers'
local call = redis.call
local operations = {}

-- This deletes nothing, but it is a write. So a primary that has become a replica refuses even the
-- operations that only read, and a Redis that is out of memory still lets leases be renewed.
call('DEL', base)

local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function decimal(number)
  return string.format('%d', number)
end

local function lease_of(node)
  return base .. 'node:' .. node
end

local function has_lease(node)
  return call('EXISTS', lease_of(node)) == 1
end

-- Gives nil if Redis forbids the question.
local function is_subscribed(node)
  local reply = redis.pcall('PUBSUB', 'NUMSUB', channel_prefix .. node)
  if reply.err then return nil end
  return reply[2] > 0
end

-- This Redis process's id, and when it first ran this script. Gives nil if Redis forbids the question.
local function this_process()
  local info = redis.pcall('INFO', 'server')
  local id = type(info) == 'string' and info:match('run_id:(%w+)')
  if not id then return nil end
  if call('HGET', state, 'process') ~= id then call('HSET', state, 'process', id, 'since', decimal(now)) end
  return id, tonumber(call('HGET', state, 'since'))
end

-- A missing subscription counts only if the node had one at its last renewal. After a restart or a
-- failover of Redis, the node must also have had the time to subscribe again.
local function is_disconnected(node)
  local process, since = this_process()
  local seen_on = call('HGET', lease_of(node), 'seen_on')
  if not process or seen_on == '' or is_subscribed(node) ~= false then return false end
  return seen_on == process or now - since > RECONNECT_MILLIS
end

local function has_lapsed(node)
  return tonumber(call('ZSCORE', deadlines, node)) <= now
end

local function extend(node, millis)
  local process = this_process()
  call('HSET', lease_of(node), 'seen_on', is_subscribed(node) and process or '')
  call('HINCRBY', lease_of(node), 'renewals', 1)
  call('ZADD', deadlines, decimal(now + millis), node)
end

local function drop_lease(node)
  local server = call('HGET', lease_of(node), 'server')
  if server then call('HDEL', servers, server) end
  call('DEL', lease_of(node))
  call('ZREM', deadlines, node)
end

local function bar(node)
  drop_lease(node)
  call('SET', base .. 'barred:' .. node, '', 'EX', BARRED_SECONDS)
  if call('HSETNX', failovers, node, '') == 1 then
    call('ZREMRANGEBYSCORE', recent, '-inf', decimal(now - RECENT_MILLIS))
    call('ZADD', recent, decimal(now), node)
  end
end

local function is_barred(node)
  return call('EXISTS', base .. 'barred:' .. node) == 1 or call('HEXISTS', failovers, node) == 1
end

-- All leases are of one cluster, so the only possible rival within it is the server id's holder.
local function rivals_of(server, cluster)
  if call('HGET', state, 'cluster') ~= cluster then return call('ZRANGE', deadlines, 0, -1) end
  return { call('HGET', servers, server) or nil }
end

-- Gives each rival that is left, followed by its count of renewals.
function operations.acquire(node, server, cluster, millis, bars_lapsed)
  local may_join, left = not is_barred(node), {}
  for _, rival in ipairs(rivals_of(server, cluster)) do
    if rival ~= node then
      if may_join and (is_disconnected(rival) or (bars_lapsed == 'true' and has_lapsed(rival))) then
        bar(rival)
      else
        left[#left + 1] = rival
        left[#left + 1] = call('HGET', lease_of(rival), 'renewals')
      end
    end
  end
  if may_join and #left == 0 then
    local former = call('HGET', lease_of(node), 'server')
    if former then call('HDEL', servers, former) end
    call('HSET', state, 'cluster', cluster)
    call('HSET', servers, server, node)
    call('HSET', lease_of(node), 'server', server)
    extend(node, millis)
  end
  return left
end

local function barred_nodes()
  local nodes = call('HKEYS', failovers)
  for _, node in ipairs(call('ZRANGEBYSCORE', recent, '(' .. decimal(now - RECENT_MILLIS), '+inf')) do
    if call('HEXISTS', failovers, node) == 0 then nodes[#nodes + 1] = node end
  end
  return nodes
end

-- Takes on the failovers that no lease holder has, or gives up those that the node had.
local function assign_failovers(node, takes)
  local all, own = call('HGETALL', failovers), {}
  for i = 1, #all, 2 do
    local barred, worker = all[i], all[i + 1]
    if takes and (worker == node or worker == '' or not has_lease(worker)) then
      if worker ~= node then call('HSET', failovers, barred, node) end
      own[#own + 1] = barred
    elseif worker == node then
      call('HSET', failovers, barred, '')
    end
  end
  return own
end

-- Its work grows with the number of lapsed and barred nodes, and not with that of the live ones.
function operations.renew(node, millis, bars_lapsed, takes_failovers)
  if not has_lease(node) then return { 'false', barred_nodes(), {} } end
  -- A late renewal may have waited out a freeze of Redis, in which no other node could renew either.
  local is_on_time = tonumber(call('ZSCORE', deadlines, node)) - now >= millis / 2
  extend(node, millis)
  if bars_lapsed == 'true' and is_on_time then
    for _, lapsed in ipairs(call('ZRANGEBYSCORE', deadlines, '-inf', decimal(now))) do
      if lapsed ~= node then bar(lapsed) end
    end
  end
  return { 'true', barred_nodes(), assign_failovers(node, takes_failovers == 'true') }
end

function operations.holder(server)
  return { call('HGET', servers, server) or nil }
end

function operations.bar_if_disconnected(node)
  if has_lease(node) and not is_disconnected(node) then return { 'false' } end
  bar(node)
  return { 'true' }
end

function operations.bar(node)
  bar(node)
  return {}
end

function operations.bar_all()
  for _, node in ipairs(call('ZRANGE', deadlines, 0, -1)) do bar(node) end
  return {}
end

function operations.forget(node)
  call('HDEL', failovers, node)
  return {}
end

function operations.is_connected(node)
  return { tostring(is_subscribed(node) ~= false) }
end

return operations[ARGV[1]](unpack(ARGV, 3))
