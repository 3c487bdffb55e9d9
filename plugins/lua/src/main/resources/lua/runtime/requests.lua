-- skynet.request: several calls at once, whose answers are read as they come.
local use = ...
local tasks, messages, timeouts = use "tasks", use "messages", use "timeouts"

-- The calls are its items, each { address, protocol, ... }. `timeout` is true once the time is up.
local Batch = {}
Batch.__index = Batch

function Batch:add(call)
  if type(call) ~= "table" or self.selection then
    error("a request is a table, and is added before select", 2)
  end
  self[#self + 1] = call
  return self
end

-- Answers that come later are dropped.
function Batch:close()
  local selection = self.selection
  if selection then
    for session in pairs(selection.awaited) do
      tasks.waiting[session], selection.awaited[session] = nil, nil
    end
    if selection.timer then
      timeouts.cancel(selection.timer)
    end
  end
end

Batch.__call, Batch.__close = Batch.add, Batch.close

local function send(selection, call)
  local protocol, session = messages.protocol_of(call[2]), tasks.new_session()
  local bytes = protocol.pack(table.unpack(call, 3, call.n))
  if not messages.post(call[1], protocol.id, bytes, session, nil, session) then
    return table.insert(selection, { call = call })
  end
  selection.awaited[session] = true
  tasks.waiting[session] = function(ok, answer)
    selection.awaited[session] = nil
    table.insert(selection, { call = call, unpack = protocol.unpack, bytes = ok and answer })
    tasks.wake(selection)
  end
end

-- For a `for` loop: each call with its packed results, false if it failed, or nil if it had no callee.
function Batch:select(hundredths)
  if self.selection then
    error("a request is selected once", 2)
  end
  -- The answers are its items, in the order in which they came.
  local selection, read = { awaited = {} }, 0
  self.selection = selection
  for _, call in ipairs(self) do
    send(selection, call)
  end
  selection.timer = hundredths
    and timeouts.timeout(hundredths, function()
      self.timeout = true
      tasks.wake(selection)
    end)

  local function next_answer()
    if read == #selection and next(selection.awaited) and not self.timeout then
      tasks.wait(selection)
    end
    local answer = selection[read + 1]
    if answer then
      read = read + 1
      return answer.call, answer.bytes and table.pack(answer.unpack(answer.bytes, #answer.bytes))
    end
  end
  return next_answer, nil, nil, self
end

local function request(call)
  local batch = setmetatable({}, Batch)
  return call and batch:add(call) or batch
end

return { request = request }
