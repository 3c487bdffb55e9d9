-- The store, for services and rooms alike. Each object is the address of what it stands for.
local use = ...
local host, tasks = use "host", use "tasks"

local java = host.module "store"

local WRITES = { put = true, delete = true, increment = true, write = true, submit = true, add = true }

-- A stopping service gets no answers, so its writes don't wait. Otherwise only its first save would run.
local function begin(write, ...)
  local caller = tasks.current
  tasks.run(tasks.take(), write, ...)
  tasks.current = caller
end

local function class(...)
  local methods = {}
  for _, name in ipairs { ... } do
    methods[name] = function(self, ...)
      if tasks.is_stopping and WRITES[name] then
        return begin(java[name], self, ...)
      end
      return java[name](self, ...)
    end
  end
  methods.__index = methods
  return methods
end

local Store = class("players", "groups", "export_player", "erase_player")
local Group = class("get", "put", "delete", "increment", "compare_and_set", "write", "keys")
local Leaderboard = class("submit", "add", "top", "rank", "around")

function Store:of_player(player)
  return setmetatable({ namespace = self.namespace, player = player or error("no player", 2) }, Group)
end

function Store:group(name)
  return setmetatable({ namespace = self.namespace, name = name }, Group)
end

function Store:leaderboard(name)
  return setmetatable({ namespace = self.namespace, name = name }, Leaderboard)
end

function Store.shared(_, namespace)
  return setmetatable({ namespace = namespace }, Store)
end

function Group:once(key)
  return setmetatable({ namespace = self.namespace, player = self.player, name = self.name, key = key }, Group)
end

function Group:update(key, change)
  local function own(value)
    return change(value)
  end
  local _ <close> = setmetatable({}, {
    __close = function()
      host.release(own)
    end,
  })
  return java.update(self, key, host.callback(own))
end

return setmetatable({}, Store)
