-- Any values as one text, with a separator between them.
return function(separator, ...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  return table.concat(words, separator)
end
