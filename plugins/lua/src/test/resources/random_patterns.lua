-- Compares the guarded functions, and the matcher behind them, with C's on random cases.
-- Returns how many of the cases matched, and raises at the first difference.
local sources, seed, cases = ...

local loaded = { guard = { spend = function() return false end } }
local function use(name)
  loaded[name] = loaded[name] or assert(load(sources[name], "=" .. name))(use)
  return loaded[name]
end
local native, matcher, parse = use "patterns", use "matcher", use("pattern").parse

local PIECES = {
  "a", "a", "b", " ", ".", ".", "%a", "%d", "%s", "%S", "%W", "%.", "%z", "\0", "\255", "[ab]", "[^a]", "[a-c1]",
  "[]]", "[^]]", "[%]a-]", "[%d(]", "[" .. ("ab"):rep(400) .. "]", "*", "*", "+", "+", "-", "-", "?", "(", ")", "()",
  "(.-)", "(a*)", "(%w+)", "%s*", "%1", "%2", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f[%z]", "$", "^",
}
local ODDITIES = { "%", "[", "[^", "[a%", "%b", "%f", "%f[", "%0", ("()"):rep(32), ("(a?)"):rep(3), (".-"):rep(3) }
local LETTERS = { "a", "a", "a", "b", "b", " ", "1", "(", ")", "]", ".", "^", "\0", "\255" }
local REPLACEMENTS = {
  "", "<%0>", "%1%%", "%2", "%", "%x", 7, ("%1-"):rep(30), { a = "A", b = false, [1] = 1.5, [" "] = {} },
  function(...) return select("#", ...) .. table.concat({ ... }, "|") end,
  function() end,
  coroutine.yield,
}

local random = math.random
math.randomseed(seed)

local function pick(list)
  return list[random(#list)]
end

local function text_from(list, most)
  local parts = {}
  for i = 1, random(0, most) do
    parts[i] = pick(list == PIECES and random(40) == 1 and ODDITIES or list)
  end
  return table.concat(parts)
end

-- All that a call gives, as text. An error loses its position, which is the caller's.
local function outcome(f, ...)
  local results = table.pack(coroutine.resume(coroutine.create(f), ...))
  if type(results[2]) == "function" then
    local step = results[2]
    repeat
      results[#results + 1] = outcome(step)
    until not native.find(results[#results], "^true,")
    results.n, results[2] = #results, "iterator"
  elseif not results[1] then
    results[2] = native.gsub(results[2], "^[^:]*:%d+: ", "")
  end
  for i = 1, results.n do
    results[i] = ("%q"):format(results[i])
  end
  return table.concat(results, ",")
end

local function compare(name, f, subject, pattern, ...)
  local expected, found = outcome(native[name], subject, pattern, ...), outcome(f, subject, pattern, ...)
  if found ~= expected then
    error(("%s(%q, %q, %s, %s): %s, not %s"):format(name, subject, pattern, (...), select(2, ...), found, expected))
  end
end

local function compare_both(name, subject, pattern, third, fourth)
  compare(name, string[name], subject, pattern, third, fourth)
  compare(name, function()
    if name == "find" and (fourth or not native.find(pattern, "[%^$*+?.(%[%%-]")) then
      return matcher.find_plain(subject, pattern, third)
    end
    local shape = parse(name == "gmatch" and native.gsub(pattern, "^%^", "%%^") or pattern)
    return matcher[name](subject, shape, third, fourth)
  end, subject, pattern, third, fourth)
end

local matched = 0
for _ = 1, cases do
  local subject = text_from(LETTERS, random(10) == 1 and 60 or 12)
  local pattern = (random(5) == 1 and "^" or "") .. text_from(PIECES, 6) .. (random(5) == 1 and "$" or "")
  local init = random(3) == 1 and random(-15, 15) or nil
  compare_both("find", subject, pattern, init, random(10) == 1)
  compare_both("match", subject, pattern, init)
  compare_both("gmatch", subject, pattern, init)
  compare_both("gsub", subject, pattern, pick(REPLACEMENTS), random(4) == 1 and random(-1, 3) or nil)
  local is_valid, found = pcall(native.match, subject, pattern)
  matched = matched + (is_valid and found and 1 or 0)
end

for count = 197, 202 do
  compare_both("match", ("a"):rep(300), ("a?"):rep(count))
  compare_both("match", ("a"):rep(300), ("a?"):rep(count - 2) .. "(a*)")
end
compare_both("find", ("a"):rep(5000) .. "b", ("a"):rep(100) .. "b", -4000, true)
compare_both("gsub", ("key = value; "):rep(300), "(%w+)%s*=%s*(.-);", "%2=%1")
for name in pairs(native) do
  compare(name, string[name], 12345, 3, name == "gsub" and 0 or "2", 1.0)
  compare(name, string[name], ("1 "):rep(300), "(.-) (.-) (.-) ", "2", name == "gsub" and "1" or nil)
end
return matched
