-- `^` and the functions of `math` that C libraries round differently, from StrictFunctions.java.
local use = ...

local call_java = use("std").call_java
local type, tonumber, error, setmetatable = type, tonumber, error, setmetatable

local STRICT_MATH <const> = -7
local POW <const> = 13
local NAMES = { "sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "tanh", "exp", "log10", "atan", "log", "pow" }
-- What a second argument is if it is left out. `pow` needs one, and the others take none.
local DEFAULTS = { atan = 1, log = 2.718281828459045 }

local function checked(value, position, name)
  return tonumber(value)
    or error("bad argument #" .. position .. " to '" .. name .. "' (number expected, got " .. type(value) .. ")", 3)
end

for number, name in ipairs(NAMES) do
  local default = DEFAULTS[name]
  local takes_two = default or number == POW
  math[name] = function(x, y)
    return call_java(STRICT_MATH, number, checked(x, 1, name), takes_two and checked(y or default, 2, name))
  end
end
math.atan2 = math.atan -- luacheck: ignore 142

local Base = {}

function Base.__pow(base, exponent)
  local x, y = tonumber(base[1]), tonumber(exponent)
  if y then
    return y == 2 and (x + 0.0) * x or call_java(STRICT_MATH, POW, x, y)
  elseif type(exponent) ~= "table" then
    error("attempt to perform arithmetic on a " .. type(exponent) .. " value", 2)
  end
  return base[1] ^ exponent
end

-- The left operand of `^`. Any but a number is left to Lua, which finds its metamethod or raises.
local function base(value)
  return tonumber(value) and setmetatable({ value }, Base) or value
end

return { base = base }
