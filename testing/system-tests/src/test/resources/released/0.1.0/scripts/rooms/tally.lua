return {
  tick_hertz = 20,
  snapshot_every = 0.2,
  on_create = function(room) room.tally = { total = 0, luck = 0.5 } end,
  view = function(room) return room.tally end,
  save = function(room) return room.tally end,
  restore = function(room, saved) room.tally = saved end,
  actions = {
    [1] = function(room, _, amount)
      room.tally = { total = room.tally.total + amount, luck = math.random() }
      return room.tally.total
    end,
    [2] = function(room) room:finish(room.tally) end,
  },
}
