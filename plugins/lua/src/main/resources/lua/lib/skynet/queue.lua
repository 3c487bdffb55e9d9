-- queue() makes a lock: lock(f, ...) runs f when those before it are done. It may be nested.
local use = ...
local tasks = use "tasks"

return function()
  local holder, depth = nil, 0
  local line, first, last = {}, 1, 0

  local release = setmetatable({}, {
    __close = function()
      depth = depth - 1
      if depth == 0 then
        holder = line[first]
        if holder then
          line[first], first = nil, first + 1
          tasks.wake(holder)
        end
      end
    end,
  })

  return function(f, ...)
    local task = tasks.require_task()
    if holder and holder ~= task then
      last = last + 1
      line[last] = task
      tasks.wait(task)
    end
    holder, depth = task, depth + 1
    local _ <close> = release
    return f(...)
  end
end
