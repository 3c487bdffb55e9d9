-- Where scripts are found. loader.lua loads them.
local use = ...
local host, profile, std = use "host", use "profile", use "std"

local package = package

-- With no access to files, scripts are still read: from the copy that was taken at the start.
if profile.has_scripts then
  local system, load_file = host.module "system", loadfile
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

function _G.require(name)
  local module = package.loaded[name]
  if module then
    return module
  end
  return std.borrow("loader").require(name)
end

-- `loading` has, by name, the task that is loading a module and the tokens of those that wait for it.
return { package = package, loading = {} }
