-- Put in front of each script that may write when Redis is at maxmemory. Redis refuses only a script's
-- first write, and never a delete. `key` is one of the script's, which is a hash or is missing.
-- luacheck: ignore 211

-- For work that frees memory, or that the cluster can't do without.
local function ignore_maxmemory(key)
  redis.call('HDEL', key, '')
end

-- For work that running matches need in order to end. It may use a tenth more, or 64 MiB if that is more.
local function use_memory_reserve(key, exists)
  -- This write changes nothing, but a full Redis refuses it.
  local is_full = type(redis.pcall('SET', key, '', exists and 'NX' or 'XX')) == 'table'
  if not is_full then return end
  local info = redis.pcall('INFO', 'memory')
  local function bytes(field) return type(info) == 'string' and tonumber(info:match(field .. ':(%d+)')) or 0 end
  if bytes('used_memory') <= bytes('maxmemory') + math.max(bytes('maxmemory') / 10, 64 * 2 ^ 20) then
    ignore_maxmemory(key)
  end
end

