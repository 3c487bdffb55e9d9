-- habits.rec is a match of this kind that 0.1.0 recorded. Format 2 answers each of these differently.
local function failure_of(...)
  return (select(2, pcall(...)))
end

return {
  snapshot_every = 0,
  on_create = function(room) room.state = { steps = 0 } end,
  save = function(room) return room.state end,
  restore = function(room, state) room.state = state end,
  actions = {
    [1] = function(room)
      room.state.steps = room.state.steps + 1
      return {
        room.state.steps,
        #{ [5] = true },
        tostring {},
        failure_of(pairs, { [{}] = true }),
        failure_of(string.format, "%p", {}),
        failure_of(setmetatable, {}, { __mode = "k" }),
        failure_of(function() return #room.absent end),
      }
    end,
    [2] = function(room) room:finish() end,
  },
}
