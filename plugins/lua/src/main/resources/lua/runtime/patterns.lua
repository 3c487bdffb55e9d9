-- Puts string.find, match, gmatch and gsub under the guard.
--
-- No hook runs inside a C function, and a pattern that backtracks can keep one busy for years. So a match goes to C
-- only if its worst case is short, and otherwise to `matcher`, which gives the same results.
local use = ...
local guard = use "guard"

local type, error, pcall, byte = type, error, pcall, string.byte
local tointeger, tonumber = math.tointeger, tonumber
local native = { find = string.find, match = string.match, gmatch = string.gmatch, gsub = string.gsub }

-- Both are steps of C's matcher, which takes a few nanoseconds for each.
local UNCOUNTED <const> = 1 << 18
local MOST <const> = 1 << 28
local SHORT_TEXT <const> = 64
local MOST_REMEMBERED <const> = 128
local CARET <const> = 94
-- string.find takes a pattern with none of these for plain text.
local SPECIAL <const> = "[$%%(*+.?[^-]"

-- By pattern: a length of subject that is known to be cheap, and what `pattern` has made of it.
local cheap_up_to, parsed, remembered = {}, {}, 0

local function remember(cache, pattern, value)
  if #pattern <= 4 * SHORT_TEXT then
    cache[pattern], remembered = value, remembered + 1
    if remembered > MOST_REMEMBERED then
      cheap_up_to, parsed, remembered = {}, {}, 0
    end
  end
  return value
end

local function parse(pattern)
  return parsed[pattern] or remember(parsed, pattern, use("pattern").parse(pattern))
end

-- `weight` steps for each way to put `degree` positions in order in a subject of this length.
local function steps_of(weight, degree, length)
  local steps = weight + 1.0
  for i = 1, degree do
    steps = steps * (length + i) / i
  end
  return steps
end

local function is_affordable(steps)
  return steps <= UNCOUNTED or steps <= MOST and guard.spend(steps)
end

local function suits_c(subject, pattern)
  -- This rough bound settles short subjects, so most VMs never load the parser.
  local _, quantifiers = native.gsub(pattern, "[-*+?]", "")
  local _, scans = native.gsub(pattern, "%%%f[b%d]", "")
  local steps = steps_of(#pattern, quantifiers + scans + 1, #subject)
  if steps > UNCOUNTED then
    local shape = parse(pattern)
    steps = steps_of(shape.weight, shape.degree, #subject)
    if shape.degree <= 1 and shape.weight <= SHORT_TEXT and steps <= MOST then
      -- One pass over the subject costs no more than any other function of `string`.
      steps = 0
    end
  end
  if steps <= UNCOUNTED then
    remember(cheap_up_to, pattern, #subject)
  end
  return is_affordable(steps)
end

-- Calls by name, since that is where C finds the name for its messages.
local CHECKS = {
  find = function(...) native.find(...) end,
  match = function(...) native.match(...) end,
  gmatch = function(...) native.gmatch(...) end,
  gsub = function(...) native.gsub(...) end,
}

local function text_of(value)
  return type(value) == "string" and value or type(value) == "number" and value .. "" or nil
end

-- The arguments as C converts them. C refuses wrong ones before it matches, so it words the error.
local function checked(name, subject, pattern, third, fourth)
  local text, pattern_text, count, is_valid = text_of(subject), text_of(pattern), third, true
  if name == "gsub" then
    count, is_valid = fourth, text_of(third) or type(third) == "table" or type(third) == "function"
  end
  local integer = count and tointeger(tonumber(count) or 0.5)
  if not (text and pattern_text and is_valid and (integer or count == nil)) then
    local _, message = pcall(CHECKS[name], subject, pattern, third, fourth)
    error(message, 3)
  end
  return text, pattern_text, integer
end

function string.find(subject, pattern, init, is_plain)
  local is_text = type(subject) == "string"
  if is_text and #subject <= (cheap_up_to[pattern] or -1) and not is_plain then
    return native.find(subject, pattern, init)
  elseif is_text and is_plain and type(pattern) == "string" and #pattern <= SHORT_TEXT then
    return native.find(subject, pattern, init, true)
  end
  subject, pattern, init = checked("find", subject, pattern, init)
  if is_plain and is_affordable(#subject * #pattern) or not is_plain and suits_c(subject, pattern) then
    return native.find(subject, pattern, init, is_plain)
  elseif is_plain or not native.find(pattern, SPECIAL) then
    return use("matcher").find_plain(subject, pattern, init)
  end
  return use("matcher").find(subject, parse(pattern), init)
end

function string.match(subject, pattern, init)
  if type(subject) ~= "string" or #subject > (cheap_up_to[pattern] or -1) then
    subject, pattern, init = checked("match", subject, pattern, init)
    if not suits_c(subject, pattern) then
      return use("matcher").match(subject, parse(pattern), init)
    end
  end
  return native.match(subject, pattern, init)
end

function string.gmatch(subject, pattern, init)
  -- Here a leading caret is no anchor, so it is escaped to look like the plain character that it is.
  if type(pattern) == "string" and byte(pattern) == CARET then
    pattern = "%" .. pattern
  end
  if type(subject) ~= "string" or #subject > (cheap_up_to[pattern] or -1) then
    subject, pattern, init = checked("gmatch", subject, pattern, init)
    if not suits_c(subject, pattern) then
      return use("matcher").gmatch(subject, parse(pattern), init)
    end
  end
  return native.gmatch(subject, pattern, init)
end

function string.gsub(subject, pattern, replacement, most)
  -- C reads the whole of a replacement at each match.
  local is_long = type(replacement) == "string" and #replacement > SHORT_TEXT
  if is_long or type(subject) ~= "string" or #subject > (cheap_up_to[pattern] or -1) then
    subject, pattern, most = checked("gsub", subject, pattern, replacement, most)
    if not suits_c(subject, pattern) or is_long and not is_affordable(#subject * #replacement) then
      return use("matcher").gsub(subject, parse(pattern), replacement, most)
    end
  end
  return native.gsub(subject, pattern, replacement, most)
end

return native
