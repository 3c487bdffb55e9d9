-- LongTally.java in Lua, with ticks that keep a worker busy for much of the time.
return {
  tick_hertz = 20,
  report_to = "bench/bank",
  on_create = function(room) room.numbers = {} end,
  on_tick = function()
    local sum = 0
    for i = 1, 500000 do sum = sum + i end
  end,
  actions = {
    [1] = function(room, _, number)
      table.insert(room.numbers, number)
      room:call_then("bench/bank", "pay", nil, "paid")
      return room.numbers
    end,
    [2] = function(room) room:finish(room.numbers) end,
  },
  results = { paid = function() end },
}
