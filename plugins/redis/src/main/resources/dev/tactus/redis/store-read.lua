-- A read answers with a flat list of strings.

function operations.read()
  local group, key = take(), take()
  local revision = stamp(group, key)
  return revision and { key, json_of(group, key), revision } or {}
end

function operations.keys()
  return live_keys(take(), take(), tonumber(take()))
end

function operations.groups()
  local space, after, limit = take(), take(), tonumber(take())
  local found = {}
  while #found < limit do
    local page = names_after("groups:" .. space, after, limit - #found)
    if #page == 0 then break end
    for _, name in ipairs(page) do
      if #live_keys(space .. ":" .. name, "", 1) > 0 then append(found, name) end
    end
    after = page[#page]
  end
  return found
end

local function standings(board, first, last)
  local found = {}
  local page = last >= first and call("ZRANGE", base .. "board:" .. board, first, last, "WITHSCORES") or {}
  for i = 1, #page, 2 do
    append(found, decimal(first + (i + 1) / 2), page[i], decimal(-page[i + 1]))
  end
  return found
end

function operations.top()
  return standings(take(), 0, take() - 1)
end

function operations.around()
  local board, player, reach = take(), take(), take()
  local rank = call("ZRANK", base .. "board:" .. board, player)
  return rank and standings(board, math.max(0, rank - reach), rank + reach) or {}
end

function operations.export()
  local player, found = take(), {}
  for _, group in ipairs(groups_of(player)) do
    for _, key in ipairs(call("ZRANGE", base .. "keys:" .. group, 0, -1)) do
      if stamp(group, key) then append(found, group, key, json_of(group, key)) end
    end
  end
  for _, board in ipairs(boards_of(player)) do append(found, board, player, score_of(board, player)) end
  return found
end

function operations.revision()
  return { call("GET", counter) or "0" }
end

function operations.spaces()
  return call("SMEMBERS", base .. "spaces")
end

-- The values after this key of this group, up to a few hundred or a few megabytes.
function operations.dump_values()
  local space, name, after = take(), take(), take()
  local found, bytes = {}, 0
  while name do
    local group = space .. ":" .. name
    for _, key in ipairs(live_keys(group, after, 256)) do
      local json = json_of(group, key)
      append(found, name, key, json, stamp(group, key))
      bytes = bytes + #json
      if #found == 256 * 5 or bytes > 4e6 then return found end
    end
    name, after = names_after("groups:" .. space, name, 1)[1], ""
  end
  return found
end

local function scan(index, visit)
  local page = call("ZSCAN", base .. index, take(), "COUNT", 100)
  local found = { page[1] }
  for i = 1, #page[2], 2 do visit(found, page[2][i]) end
  return found
end

function operations.dump_scores()
  return scan("entrants", function(found, name)
    local length, rest = name:match("^(%d+):(.*)$")
    local player, board = rest:sub(1, length), rest:sub(length + 1)
    append(found, board, player, score_of(board, player))
  end)
end

function operations.dump_receipts()
  return scan("expiry", function(found, name)
    local kind, group, key = parse_due(name)
    local result, expires = receipt(group, key)
    if kind == "r" and result then
      append(found, group, key, expires, decimal(#result - 1))
      for i = 2, #result do append(found, result[i]) end
    end
  end)
end

return answer(operations[operation]())
