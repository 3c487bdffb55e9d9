-- What record format 2 adds to `determinism`. Scripts are rewritten as they load, by ScriptMender.java, so that
-- `#`, `^` and each new key of a table pass through here.
local use = ...
local std, rules, lengths, strict_math = use "std", use "determinism", use "lengths", use "strict_math"

local system = use("host").module "system"
local serials = rules.serials
local type, rawset, setmetatable, tointeger = type, rawset, setmetatable, math.tointeger
local concat, format = table.concat, string.format

local MOST_KNOWN <const> = 1024
local LONGEST_KNOWN <const> = 40
local IS_OBJECT = { table = true, ["function"] = true, thread = true }

local mending = { IS_OBJECT = IS_OBJECT, last_serial = 0 }

-- An object has no address that a replay would share, so it gets a number when it first needs one.
local function serial_of(object)
  if not serials[object] then
    mending.last_serial = mending.last_serial + 1
    serials[object] = mending.last_serial
  end
  return serials[object]
end

function rules.address(value)
  return IS_OBJECT[type(value)] and format("0x%08x", serial_of(value) // 1) or "(null)"
end

local Aside = {}
function Aside.__close(aside)
  if mending.last_serial > aside.last_serial then
    mending.last_serial = aside.last_serial
    for object, serial in std.next, serials do
      serials[object] = serial <= aside.last_serial and serial or nil
    end
  end
end

-- Calls a function that a replay may not call, and takes back the serials that it has used.
function mending.aside(f, ...)
  local _ <close> = setmetatable({ last_serial = mending.last_serial }, Aside)
  return f(...)
end

-- Gives back any key that it is indexed with. Plain keys stay in it, since a hit costs no call.
local known_count = 0
local KEY = setmetatable({ __mode = "__mode_" }, {
  __index = function(known, key)
    local kind = type(key)
    if kind == "number" then
      key = tointeger(key) or key
    elseif IS_OBJECT[kind] then
      serial_of(key)
    end
    if known_count < MOST_KNOWN and (kind == "string" and #key <= LONGEST_KNOWN or kind == "number" and key == key) then
      known[key], known_count = key, known_count + 1
    end
    return key
  end,
})

mending.rawset = rawset
function _G.rawset(t, key, value)
  return rawset(t, KEY[key], value)
end

mending.helpers = { lengths.LENGTH, strict_math.base, KEY }

-- A script as a chunk that takes the helpers, and returns the script's function. An environment may follow the path.
function mending.compile(path, ...)
  local mended, name = system.mended_script(path)
  return mended and std.load(mended, "@" .. name, "t", ...)
end

local function with_helpers(chunk)
  return chunk(lengths.LENGTH, strict_math.base, KEY)
end

local load_unmended, loadfile_unmended = load, loadfile
local TOO_DEEP <const> = "it nests too deeply for a room"

-- A mistake is reported from the text as it was written.
local function mistake_of(chunk, mistake)
  return nil, chunk and TOO_DEEP or mistake
end

function _G.loadfile(path, _, ...)
  local chunk = mending.compile(path, ...)
  if not chunk then
    return mistake_of(loadfile_unmended(path))
  end
  return with_helpers(chunk)
end

function _G.load(source, name, _, ...)
  if type(source) == "function" then
    local pieces, read = {}, source
    local is_valid, mistake = load_unmended(function()
      local piece = read()
      pieces[#pieces + 1] = piece
      return piece
    end, name)
    if not is_valid then
      return nil, mistake
    end
    source, name = concat(pieces), name or "=(load)"
  end
  local is_valid, mistake = load_unmended(source, name)
  local chunk = is_valid and std.load(system.mend(source), name or source, "t", ...)
  if not chunk then
    return mistake_of(is_valid, mistake)
  end
  return with_helpers(chunk)
end

debug.traceback = std.later("traceback", "of")

return mending
