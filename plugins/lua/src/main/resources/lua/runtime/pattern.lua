-- Parses a Lua pattern into items, and bounds the work that matching it can take.
local use = ...
local native = use "patterns"

local find, match, gmatch, gsub = native.find, native.match, native.gmatch, native.gsub
local sub, char, concat, unpack, max = string.sub, string.char, table.concat, table.unpack, math.max

local MOST_CAPTURES <const> = 32
local LONGEST_CLASS <const> = 600
-- C's matcher fails at this depth of recursion, and each item takes at most one level.
local DEEPEST <const> = 200

local codes = {}
for code = 0, 255 do
  codes[code + 1] = code
end
local ALL_BYTES = char(unpack(codes))

local function members_of(class)
  local members = {}
  for member in gmatch(ALL_BYTES, class) do
    members[#members + 1] = member
  end
  return concat(members)
end

local function escaped(text)
  return (gsub(text, "%W", "%%%0"))
end

-- The set that opens at `at`, and the position after it; or nothing, if it never closes.
local function set_at(text, at)
  local last = sub(text, at + 1, at + 1) == "^" and at + 2 or at + 1
  repeat
    if last > #text then
      return nil
    end
    last = last + (sub(text, last, last) == "%" and 2 or 1)
  until sub(text, last, last) == "]"
  local set = sub(text, at, last)
  if #set > LONGEST_CLASS then
    -- C reads a set anew for each character that it tests.
    local members = members_of(set)
    set = members == "" and "[^\0-\255]" or "[" .. escaped(members) .. "]"
  end
  return set, last + 1
end

-- C reports a mistake only when a match reaches it, so a mistake is an item too.
local function mistake(message)
  return { kind = "mistake", message = message }
end

local function with_quantifier(text, class, after)
  if not class then
    return mistake "malformed pattern (missing ']')"
  end
  local quantifier = match(text, "^[-*+?]", after)
  return { kind = quantifier or "one", class = class, here = "^" .. class, run = "^" .. class .. "*" },
    quantifier and after + 1 or after
end

local function escape_at(text, at, captures)
  local letter = sub(text, at + 1, at + 1)
  if letter == "" then
    return mistake "malformed pattern (ends with '%')"
  elseif letter == "b" and at + 3 > #text then
    return mistake "malformed pattern (missing arguments to '%b')"
  elseif letter == "b" then
    return { kind = "native", here = "^" .. sub(text, at, at + 3), scans = true }, at + 4
  elseif letter == "f" and sub(text, at + 2, at + 2) ~= "[" then
    return mistake "missing '[' after '%f' in pattern"
  elseif letter == "f" then
    local set, after = set_at(text, at + 2)
    return set and { kind = "native", here = "^%f" .. set } or with_quantifier(text), after
  elseif find(letter, "%d") then
    local index = letter + 0
    if (captures[index] or "open") == "open" then
      return mistake("invalid capture index %" .. letter)
    end
    return { kind = "again", index = index, scans = true }, at + 2
  end
  return with_quantifier(text, "%" .. letter, at + 2)
end

-- `captures` has each capture so far as "open", "closed" or "position".
local function item_at(text, at, captures)
  local first = sub(text, at, at)
  if first == "(" and #captures == MOST_CAPTURES then
    return mistake "too many captures"
  elseif first == "(" then
    local is_position = sub(text, at + 1, at + 1) == ")"
    captures[#captures + 1] = is_position and "position" or "open"
    return { kind = "open", index = #captures }, is_position and at + 2 or at + 1
  elseif first == ")" then
    for index = #captures, 1, -1 do
      if captures[index] == "open" then
        captures[index] = "closed"
        return { kind = "close", index = index }, at + 1
      end
    end
    return mistake "invalid pattern capture"
  elseif first == "$" and at == #text then
    return { kind = "end" }, at + 1
  elseif first == "%" then
    return escape_at(text, at, captures)
  elseif first == "[" then
    return with_quantifier(text, set_at(text, at))
  end
  return with_quantifier(text, first == "." and first or escaped(first), at + 1)
end

local function excludes(item, following)
  return following and (following.kind == "end" or not find(members_of(item.class), following.class))
end

-- Gives the shape a `weight` and a `degree`: a search of n bytes takes at most about weight * n^degree steps.
-- It works from the last item to the first, on what it knows of the rest of the pattern.
local function bound(shape)
  local items = shape.items
  -- The degrees of one try of the rest, if that fails and if it matches.
  local failing, matching = 0, 0
  local always_matches, matches_at_end = true, true
  -- The item that the rest can't begin without.
  local following
  for at = #items, 1, -1 do
    local item = items[at]
    local kind = item.kind
    if kind == "*" or kind == "+" or kind == "-" or kind == "?" then
      item.following, item.is_longest_only = following, excludes(item, following)
      if kind == "?" then
        shape.weight = (always_matches or item.is_longest_only) and shape.weight or shape.weight * 2.0
      elseif not always_matches then
        failing = item.is_longest_only and max(failing, 1) or failing + 1
      end
      matching = max(matching, failing, 1)
      always_matches = always_matches or matches_at_end and item.class == "." and kind ~= "?"
      failing = always_matches and 0 or failing
    elseif item.scans then
      failing, matching = max(failing, 1), max(matching, 1)
    end
    if kind == "*" or kind == "-" or kind == "?" then
      following = nil
    elseif kind ~= "open" and kind ~= "close" then
      always_matches, matches_at_end = false, kind == "end"
      -- Skipping a try could skip the error of a pattern that is too deep.
      following = (item.class or kind == "end") and #items < DEEPEST and item or nil
    end
  end
  shape.following, shape.degree = following, max(matching, shape.is_anchored and failing or failing + 1)
  return shape
end

local function parse(text)
  local is_anchored = sub(text, 1, 1) == "^"
  local items, captures, at = {}, {}, is_anchored and 2 or 1
  while at and at <= #text do
    local item
    item, at = item_at(text, at, captures)
    items[#items + 1] = item
  end
  return bound { items = items, captures = captures, is_anchored = is_anchored, weight = #text }
end

return { parse = parse, DEEPEST = DEEPEST }
