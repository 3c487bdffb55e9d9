-- A chat command whose pattern takes hours to fail on a long line.
return {
  actions = {
    [1] = function(_, _, line) return line:match "^(.-) (.-) (.-) (.-)!$" end,
  },
}
