-- `require`, in Lua so that a module may wait while it loads, and where it looks.
local use = ...
local host, tasks, profile, std = use "host", use "tasks", use "profile", use "std"

local package, error, ipairs = package, error, ipairs
local system = host.module "system"

local modules = {}

-- skynet's modules that Tactus lacks: each name, and all below it.
local ABSENT = " snax skynet.snax skynet.cluster skynet.multicast skynet.sharedata skynet.sharetable"
  .. " skynet.sharemap skynet.datasheet skynet.db skynet.stm skynet.harbor skynet.dns skynet.crypt"
  .. " skynet.socketchannel skynet.socketdriver skynet.netpack skynet.core skynet.codecache"
  .. " skynet.memory skynet.mqueue skynet.inject skynet.injectcode skynet.remotedebug "

-- With no access to files, scripts are still read: from the copy that was taken at the start.
if profile.has_scripts then
  local load_file = loadfile
  function _G.loadfile(path, mode, ...)
    local source, name = system.script(path)
    if source then
      return std.load(source, "@" .. name, "t", ...)
    elseif profile.allow.files then
      return load_file(path, profile.allow.native and mode or "t", ...)
    end
    return nil, "cannot open " .. path
  end

  function _G.dofile(path)
    return assert(loadfile(path))()
  end

  function package.searchpath(name, path)
    local tried = {}
    for pattern in path:gmatch "[^;]+" do
      local file = pattern:gsub("%?", function()
        return (name:gsub("%.", "/"))
      end)
      local opened = profile.allow.files and std.io.open(file)
      if (opened and opened:close()) or system.has_script(file) then
        return file
      end
      tried[#tried + 1] = "no file '" .. file .. "'"
    end
    return nil, table.concat(tried, "\n\t")
  end

  package.searchers[2] = function(name)
    local file, tried = package.searchpath(name, package.path)
    if file then
      return assert(loadfile(file)), file
    end
    return tried
  end
end
package.path, package.cpath = profile.path, profile.cpath or package.cpath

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
    local loader, where = searcher(name)
    if type(loader) == "function" then
      return loader, where
    end
    tried[#tried + 1] = loader
  end
  error("module '" .. name .. "' not found:\n\t" .. table.concat(tried, "\n\t"), 3)
end

-- By name: the task that is loading it, and the tokens of those that wait for it.
local loading = {}

-- Calls `f`, and then the functions that it has given to skynet.init.
function modules.with_inits(f, ...)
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

function _G.require(name)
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
  local loader, where = find(name)
  local load <close> = setmetatable({ name = name, task = tasks.current }, Loading)
  loading[name] = load
  modules.with_inits(function()
    local module = loader(name, where)
    if module ~= nil or package.loaded[name] == nil then
      package.loaded[name] = module == nil or module
    end
  end)
  return package.loaded[name], where
end

return modules
