-- Bytes that have come and are not yet read: `text` from `at` on, and then the chunks in the list.
local Buffer = {}
Buffer.__index = Buffer

function Buffer.new()
  return setmetatable({ text = "", at = 1, size = 0 }, Buffer)
end

function Buffer:add(chunk)
  if self.size == 0 then
    self.text, self.at = chunk, 1
  else
    self[#self + 1] = chunk
  end
  self.size = self.size + #chunk
end

function Buffer:join()
  if self[1] then
    self.text, self.at = self.text:sub(self.at) .. table.concat(self), 1
    for i = #self, 1, -1 do
      self[i] = nil
    end
  end
end

-- Takes `count` bytes, which must be there; or all.
function Buffer:take(count)
  count = count or self.size
  if self.at + count - 1 > #self.text then
    self:join()
  end
  local taken = self.text:sub(self.at, self.at + count - 1)
  self.at, self.size = self.at + count, self.size - count
  if self.size == 0 then
    self.text, self.at = "", 1
  end
  return taken
end

-- Takes a line and its separator, and returns the line; or nil if none is whole.
function Buffer:take_line(separator)
  local found = self.text:find(separator, self.at, true)
  if not found then
    self:join()
    found = self.text:find(separator, self.at, true)
  end
  if found then
    local line = self:take(found - self.at)
    self:take(#separator)
    return line
  end
end

return Buffer
