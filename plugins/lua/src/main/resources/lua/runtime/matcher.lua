-- Lua's pattern matching, written in Lua so that a hook can interrupt it. It takes what `pattern` has parsed.
-- C still does each piece that is a single pass, such as a run of one class.
local use = ...
local native, spend, DEEPEST = use "patterns", use("guard").spend, use("pattern").DEEPEST

local find, gsub, sub = native.find, native.gsub, string.sub
local type, error, concat, max = type, error, table.concat, math.max

local PLAIN_HEAD <const> = 32

-- The position after what an anchored piece matches at `at`, or nil.
local function after(subject, piece, at)
  local _, last = find(subject, piece, at)
  spend((last or #subject) - at + 1)
  return last and last + 1
end

-- The first position from `at` at which this item could match, or nil.
local function next_place(subject, item, at)
  local found = item.class and find(subject, item.class, at) or not item.class and #subject + 1 or nil
  spend((found or #subject) - at + 1)
  return found
end

local try

local function try_repeats(run, item, index, at, depth)
  local subject = run.subject
  local is_any = item.class == "."
  if item.kind == "-" and not item.is_longest_only then
    while at do
      local stop = try(run, index, at, depth)
      if stop or not find(subject, item.here, at) then
        return stop
      end
      at = at + 1
      if is_any and item.following then
        at = next_place(subject, item.following, at)
      end
    end
    return nil
  end
  local longest = is_any and #subject + 1 or after(subject, item.run, at)
  for from = longest, item.is_longest_only and longest or item.kind == "+" and at + 1 or at, -1 do
    local stop = try(run, index, from, depth)
    if stop then
      return stop
    end
  end
  return nil
end

-- Matches the items from `index` on at `at`, and gives the position after the match, or nil.
-- It recurses where C does, so that both find the same patterns too complex.
function try(run, index, at, depth)
  if depth == DEEPEST then
    error("pattern too complex", 0)
  end
  local subject, items = run.subject, run.shape.items
  while at and items[index] do
    local item = items[index]
    local kind = item.kind
    index = index + 1
    if item.class then
      if not find(subject, item.here, at) then
        at = kind ~= "one" and kind ~= "+" and at
      elseif kind == "one" then
        at = at + 1
      elseif kind ~= "?" then
        return try_repeats(run, item, index, at, depth + 1)
      else
        local stop = try(run, index, at + 1, depth + 1)
        if stop then
          return stop
        end
      end
    elseif kind == "open" or kind == "close" then
      run[kind][item.index] = at
      return try(run, index, at, depth + 1)
    elseif kind == "end" then
      at = at > #subject and at
    elseif kind == "native" then
      at = after(subject, item.here, at)
    elseif kind == "again" then
      local stop = run.close[item.index]
      local text = stop and sub(subject, run.open[item.index], stop - 1)
      at = text and sub(subject, at, at + #text - 1) == text and at + #text
      spend(text and #text or 0)
    else
      error(item.message, 0)
    end
  end
  return at or nil
end

local function new_run(subject, shape)
  return { subject = subject, shape = shape, open = {}, close = {} }
end

-- The start of the first match from `at`, and the position after it. One that stops at `taken` doesn't count.
local function search(run, at, taken)
  local subject, shape = run.subject, run.shape
  while at and at <= #subject + 1 do
    local stop = try(run, 1, at, 0)
    if stop and stop ~= taken then
      return at, stop
    elseif shape.is_anchored or at > #subject then
      return nil
    end
    at = at + 1
    if shape.following then
      at = next_place(subject, shape.following, at)
    end
  end
  return nil
end

-- A pattern with no captures has the whole match as its first.
local function capture(run, index, first, stop)
  local state = run.shape.captures[index]
  if state == "position" then
    return run.open[index]
  elseif state == "closed" then
    return sub(run.subject, run.open[index], run.close[index] - 1)
  elseif state or index > 1 then
    error(state and "unfinished capture" or "invalid capture index %" .. index, 0)
  end
  return sub(run.subject, first, stop - 1)
end

local function captures(run, index, count, first, stop)
  if index <= count then
    return capture(run, index, first, stop), captures(run, index + 1, count, first, stop)
  end
end

local function values(run, first, stop)
  return captures(run, 1, max(#run.shape.captures, 1), first, stop)
end

local function start_of(subject, init)
  return init and max(init < 0 and #subject + init + 1 or init, 1) or 1
end

local matcher = {}

function matcher.find_plain(subject, text, init)
  local head, at = sub(text, 1, PLAIN_HEAD), start_of(subject, init)
  while true do
    local first = find(subject, head, at, true)
    if not first then
      return nil
    elseif sub(subject, first, first + #text - 1) == text then
      return first, first + #text - 1
    end
    spend(#text)
    at = first + 1
  end
end

function matcher.find(subject, shape, init)
  local run = new_run(subject, shape)
  local first, stop = search(run, start_of(subject, init))
  if not first then
    return nil
  end
  return first, stop - 1, captures(run, 1, #shape.captures)
end

function matcher.match(subject, shape, init)
  local run = new_run(subject, shape)
  local first, stop = search(run, start_of(subject, init))
  if not first then
    return nil
  end
  return values(run, first, stop)
end

function matcher.gmatch(subject, shape, init)
  local run, taken = new_run(subject, shape), nil
  return function()
    local first, stop = search(run, taken or start_of(subject, init), taken)
    if first then
      taken = stop
      return values(run, first, stop)
    end
  end
end

local function expand(run, template, first, stop)
  spend(#template)
  return (gsub(template, "%%(.?)", function(letter)
    if letter == "%" then
      return letter
    elseif not find(letter, "%d") then
      error("invalid use of '%' in replacement string", 0)
    end
    return letter == "0" and sub(run.subject, first, stop - 1) or capture(run, letter + 0, first, stop)
  end))
end

local function replace(run, replacement, first, stop)
  local kind = type(replacement)
  if kind ~= "function" and kind ~= "table" then
    return expand(run, replacement .. "", first, stop)
  end
  -- Inside C's gsub, the script's code can't yield, and its result is checked as always.
  return (gsub("", "", function()
    if kind == "table" then
      return replacement[capture(run, 1, first, stop)] or sub(run.subject, first, stop - 1)
    end
    return replacement(values(run, first, stop)) or sub(run.subject, first, stop - 1)
  end))
end

function matcher.gsub(subject, shape, replacement, most)
  local run, pieces, count, taken = new_run(subject, shape), {}, 0, nil
  while count < (most or #subject + 1) and not (taken and shape.is_anchored) do
    local first, stop = search(run, taken or 1, taken)
    if not first then
      break
    end
    count = count + 1
    pieces[count] = sub(subject, taken or 1, first - 1) .. replace(run, replacement, first, stop)
    taken = stop
  end
  return concat(pieces) .. sub(subject, taken or 1), count
end

return matcher
