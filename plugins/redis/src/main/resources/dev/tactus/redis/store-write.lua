-- A write answers with a list of strings: "ok" and its result, "refused", or a conflict's reason and key.
-- Its first two arguments are its writer's node and term. If that term is barred, it answers "fenced".
local MARK_SECONDS = 31 * 24 * 3600

-- Terms are compared as digits, because Lua's numbers have only 53 bits.
local function is_above(term, other)
  return #term > #other or (#term == #other and term > other)
end

-- A node's mark is the highest of its terms that is barred.
local function mark_of(node)
  return base .. "barred:" .. node
end

local function is_barred(node, term)
  local mark = term ~= "" and call("GET", mark_of(node))
  return mark and not is_above(term, mark)
end

-- Lua's numbers have 53 bits, so Redis does the sum. Gives nil and a reason if it can't.
local function sum(old, amount)
  local scratch = base .. "sum"
  call("SET", scratch, old)
  local outcome = redis.pcall("INCRBY", scratch, amount)
  local total = call("GETDEL", scratch)
  if type(outcome) == "table" then
    return nil, outcome.err:find("overflow") and "overflow" or "not_a_number"
  end
  return total
end

-- Deletes what has expired. A write deletes more than it can add, so expired data never piles up.
local function sweep(count)
  for _, name in ipairs(call("ZRANGEBYSCORE", base .. "expiry", "-inf", ARGV[4], "LIMIT", 0, count)) do
    local kind, group, key = parse_due(name)
    if kind == "v" then delete_value(group, key) else delete_receipt(group, key) end
  end
end

-- `attempt` names one call. If the pipeline sends that call again, it gets the first outcome.
-- The game's idempotency key is used up only by a write that is applied.
-- All that a match writes has such a key, except for best scores and the records of its calls.
local function once(write)
  return function()
    local attempt, attempt_millis = base .. "attempt:" .. take(), take()
    local group, key, key_expires = take(), take(), take()
    local earlier = call("GET", attempt)
    if earlier then return cmsgpack.unpack(earlier) end
    local result = key ~= "" and receipt(group, key)
    if not result then
      if key ~= "" or operation == "submit" or group:find("^tactus%%3Arequests:") then
        use_memory_reserve(base, false)
      end
      result = write(group)
      if result[1] == "ok" then count_write() end
      if key ~= "" and result[1] == "ok" then
        put_receipt(group, key, result, key_expires)
      else
        call("SET", attempt, cmsgpack.pack(result), "PX", attempt_millis)
      end
    end
    sweep(#ARGV)
    return result
  end
end

-- Each change is five arguments, of which the first is its kind.
local function only_deletes()
  for i = taken + 1, #ARGV, 5 do
    if ARGV[i] ~= "DELETE" then return false end
  end
  return true
end

-- Works out every change before it writes any, so a refusal has nothing to undo.
operations.write = once(function(group)
  if only_deletes() then ignore_maxmemory(base) end
  local last = tonumber(call("GET", counter) or 0)
  local staged, result = {}, { "ok" }
  for kind in take do
    local key, json, condition, expires = take(), take(), take(), take()
    local old = staged[key]
    if not old then
      local revision, until_then = stamp(group, key)
      old = { revision = revision or "0", expires = until_then or NEVER }
    end
    if condition ~= "-1" and condition ~= old.revision then return { "refused" } end
    if kind == "INCREMENT" then
      local reason
      json, reason = sum(old.revision == "0" and "0" or old.json or json_of(group, key), json)
      if not json then return { reason, key } end
    end
    last = last + 1
    if expires == "" then expires = kind == "PUT" and NEVER or old.expires end
    local new = kind == "DELETE" and { revision = "0", expires = NEVER }
      or { revision = decimal(last), expires = expires, json = json }
    staged[key] = new
    append(result, key, kind ~= "PUT" and new.json or "null", new.revision)
  end
  if #result == 1 then return { "refused" } end
  call("SET", counter, decimal(last))
  for key, new in pairs(staged) do
    if new.json then put_value(group, key, new.json, new.revision, new.expires) else delete_value(group, key) end
  end
  return result
end)

operations.submit = once(function(board)
  local player, score = take(), take()
  local old = score_of(board, player)
  if old and tonumber(old) >= tonumber(score) then return { "ok", old } end
  put_score(board, player, score)
  return { "ok", score }
end)

operations.add = once(function(board)
  local player, points = take(), take()
  local total = sum(score_of(board, player) or "0", points)
  local digits = total and total:match("%d+")
  if not digits or #digits > 16 or (#digits == 16 and digits > "9007199254740992") then
    return { "score_overflow" }
  end
  put_score(board, player, total)
  return { "ok", total }
end)

function operations.erase()
  local attempt, attempt_millis, player = base .. "attempt:" .. take(), take(), take()
  ignore_maxmemory(base)
  if not call("SET", attempt, "", "PX", attempt_millis, "NX") then return {} end
  count_write()
  for _, group in ipairs(groups_of(player)) do
    for _, key in ipairs(call("ZRANGE", base .. "keys:" .. group, 0, -1)) do delete_value(group, key) end
    for _, key in ipairs(call("HKEYS", base .. "receipts:" .. group)) do delete_receipt(group, key) end
  end
  for _, board in ipairs(boards_of(player)) do
    call("ZREM", base .. "board:" .. board, player)
    call("ZREM", base .. "entrants", entrant(player) .. board)
  end
  return {}
end

local function raise_revision(revision)
  if tonumber(revision) > tonumber(call("GET", counter) or 0) then call("SET", counter, revision) end
end

function operations.restore_revision()
  raise_revision(take())
  return {}
end

function operations.restore_value()
  local group, key, json, revision, expires = take(), take(), take(), take(), take()
  put_value(group, key, json, revision, expires)
  raise_revision(revision)
  return {}
end

function operations.restore_score()
  put_score(take(), take(), take())
  return {}
end

function operations.restore_receipt()
  local group, key, expires, result = take(), take(), take(), { "ok" }
  for item in take do append(result, item) end
  put_receipt(group, key, result, expires)
  return {}
end

function operations.bar()
  local node, term = take(), take()
  ignore_maxmemory(base)
  if not is_barred(node, term) then call("SET", mark_of(node), term) end
  call("EXPIRE", mark_of(node), MARK_SECONDS)
  return {}
end

if is_barred(take(), take()) then return answer({ "fenced" }) end
if operation:find("^restore") then count_write() end
return answer(operations[operation]())
