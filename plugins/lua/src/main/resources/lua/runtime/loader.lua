-- `require`, in Lua so that a module may wait while it loads. It is loaded anew for each use (`std.borrow`),
-- so it keeps no state.
local use = ...
local host, tasks, std = use "host", use "tasks", use "std"
local package, loading = use("modules").package, use("modules").loading

local loader = {}

-- skynet's modules that Tactus lacks: each name, and all below it.
local ABSENT = " snax skynet.snax skynet.cluster skynet.multicast skynet.sharedata skynet.sharetable"
  .. " skynet.sharemap skynet.datasheet skynet.db skynet.stm skynet.harbor skynet.dns skynet.crypt"
  .. " skynet.socketchannel skynet.socketdriver skynet.netpack skynet.core skynet.codecache"
  .. " skynet.memory skynet.mqueue skynet.inject skynet.injectcode skynet.remotedebug "

local function is_absent(name)
  return ABSENT:find(" " .. (name:match "^skynet%.[^.]+" or name:match "^snax%f[.\0]" or "") .. " ", 1, true)
end

local function find(name)
  local own = std.bundled("lib/" .. name:gsub("%.", "/"))
  local binding = not own and host.module("binding:" .. name)
  if own or binding then
    return own or function()
      return binding
    end
  elseif is_absent(name) then
    error("module '" .. name .. "' is a part of skynet that Tactus doesn't have yet", 3)
  end
  local tried = {}
  for _, searcher in ipairs(package.searchers) do
    local open, where = searcher(name)
    if type(open) == "function" then
      return open, where
    end
    tried[#tried + 1] = open
  end
  error("module '" .. name .. "' not found:\n\t" .. table.concat(tried, "\n\t"), 3)
end

-- Calls `f`, and then the functions that it has given to skynet.init.
function loader.with_inits(f, ...)
  local task = tasks.current or {}
  local outer, inits = task.inits, {}
  task.inits = inits
  local restore <close> = setmetatable({}, { -- luacheck: ignore 211
    __close = function()
      task.inits = outer
    end,
  })
  local result = f(...)
  for _, init in ipairs(inits) do
    if outer then
      outer[#outer + 1] = init
    else
      init()
    end
  end
  return result
end

local Loading = {}
function Loading.__close(load)
  loading[load.name] = nil
  for _, token in ipairs(load) do
    tasks.wake(token)
  end
end

function loader.require(name)
  if type(name) ~= "string" then
    error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")", 2)
  end
  while loading[name] and not package.loaded[name] do
    if loading[name].task == tasks.current then
      error("circular dependency: module '" .. name .. "' is still loading", 2)
    end
    local token = {}
    table.insert(loading[name], token)
    tasks.wait(token)
  end
  if package.loaded[name] then
    return package.loaded[name]
  end
  local open, where = find(name)
  local load <close> = setmetatable({ name = name, task = tasks.current }, Loading)
  loading[name] = load
  loader.with_inits(function()
    local module = open(name, where)
    if module ~= nil or package.loaded[name] == nil then
      package.loaded[name] = module == nil or module
    end
  end)
  return package.loaded[name], where
end

return loader
