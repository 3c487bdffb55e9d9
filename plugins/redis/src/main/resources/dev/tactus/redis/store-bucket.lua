-- What the store's scripts share. Each works in one bucket, whose keys have one hash tag.
-- KEYS[2] begins their names and never exists itself. With a missing key among two declared ones,
-- Redis refuses the whole script while the slot is moving, so it never sees half of the bucket.
local base = KEYS[2]
local counter = base .. "revision"
local operation, now = ARGV[3], tonumber(ARGV[4])
local call = redis.call
local NEVER = "9223372036854775807"
local operations = {}

local taken = 4
local function take()
  taken = taken + 1
  return ARGV[taken]
end

local function decimal(number)
  return string.format("%d", number)
end

-- A group is "namespace:scope:name", and only the name may hold a colon.
local function split(group)
  return group:match("^([^:]*:[^:]*):(.*)$")
end

local function names_after(index, after, count)
  return call("ZRANGEBYLEX", base .. index, "(" .. after, "+", "LIMIT", 0, count)
end

-- The expiry index names a value ("v") or an idempotency key ("r").
local function due_name(kind, group, key)
  return kind .. #group .. ":" .. group .. key
end

local function parse_due(name)
  local kind, length, rest = name:match("^(.)(%d+):(.*)$")
  return kind, rest:sub(1, length), rest:sub(length + 1)
end

-- The revision and the expiry of a value that is still there.
local function stamp(group, key)
  local text = call("HGET", base .. "values:" .. group, "s" .. key)
  if text then
    local revision, expires = text:match("(%d+) (%d+)")
    if tonumber(expires) > now then return revision, expires end
  end
end

local function json_of(group, key)
  return call("HGET", base .. "values:" .. group, "j" .. key)
end

local function put_value(group, key, json, revision, expires)
  local space, name = split(group)
  call("HSET", base .. "values:" .. group, "j" .. key, json, "s" .. key, revision .. " " .. expires)
  if call("ZADD", base .. "keys:" .. group, 0, key) == 1 then
    call("ZADD", base .. "groups:" .. space, 0, name)
    call("SADD", base .. "spaces", space)
  end
  if expires == NEVER then
    call("ZREM", base .. "expiry", due_name("v", group, key))
  else
    call("ZADD", base .. "expiry", expires, due_name("v", group, key))
  end
end

local function delete_value(group, key)
  call("HDEL", base .. "values:" .. group, "j" .. key, "s" .. key)
  call("ZREM", base .. "keys:" .. group, key)
  call("ZREM", base .. "expiry", due_name("v", group, key))
  if call("EXISTS", base .. "keys:" .. group) == 0 then
    local space, name = split(group)
    call("ZREM", base .. "groups:" .. space, name)
  end
end

local function live_keys(group, after, limit)
  local found = {}
  while #found < limit do
    local page = names_after("keys:" .. group, after, limit - #found)
    if #page == 0 then break end
    for _, key in ipairs(page) do
      if stamp(group, key) then found[#found + 1] = key end
    end
    after = page[#page]
  end
  return found
end

-- The first result under an idempotency key, a list of strings, and its expiry.
local function receipt(group, key)
  local expires = call("ZSCORE", base .. "expiry", due_name("r", group, key))
  if expires and tonumber(expires) > now then
    return cmsgpack.unpack(call("HGET", base .. "receipts:" .. group, key)), decimal(expires)
  end
end

local function put_receipt(group, key, result, expires)
  call("HSET", base .. "receipts:" .. group, key, cmsgpack.pack(result))
  call("ZADD", base .. "expiry", expires, due_name("r", group, key))
  call("SADD", base .. "spaces", (split(group)))
end

local function delete_receipt(group, key)
  call("HDEL", base .. "receipts:" .. group, key)
  call("ZREM", base .. "expiry", due_name("r", group, key))
end

-- Scores are kept negated, so that Redis's order for ties is the board's.
local function score_of(board, player)
  local negated = call("ZSCORE", base .. "board:" .. board, player)
  return negated and decimal(-negated)
end

local function entrant(player)
  return #player .. ":" .. player
end

local function put_score(board, player, score)
  if call("ZADD", base .. "board:" .. board, decimal(-score), player) == 1 then
    call("ZADD", base .. "entrants", 0, entrant(player) .. board)
  end
end

local function boards_of(player)
  local start = entrant(player)
  local boards = call("ZRANGEBYLEX", base .. "entrants", "[" .. start, "(" .. start .. "\255")
  for i, name in ipairs(boards) do boards[i] = name:sub(#start + 1) end
  return boards
end

local function groups_of(player)
  local groups = {}
  for _, space in ipairs(call("SMEMBERS", base .. "spaces")) do
    if space:match(":player$") then groups[#groups + 1] = space .. ":" .. player end
  end
  return groups
end

local function append(list, ...)
  for _, item in ipairs({ ... }) do list[#list + 1] = item end
end
