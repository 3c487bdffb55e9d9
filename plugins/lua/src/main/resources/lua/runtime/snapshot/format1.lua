-- The snapshots of record format 1, which are packed values.
local use = ...
local packing = use "pack"

return function(kind, room)
  return {
    save = function()
      return packing.pack(kind.save(room))
    end,
    restore = function(bytes)
      kind.restore(room, packing.unpack(bytes))
    end,
  }
end
