-- A page of frames, each as its number, cmd, seconds and data. KEYS: a stream. ARGV: the first
-- number, and the most frames. Frames vary too much in size for a count alone to bound a page.
local PAGE_BYTES, STRIDE = 1048576, 16
local from, most = ARGV[1], tonumber(ARGV[2])
local page, frames, bytes = {}, 0, 0

repeat
  local entries = redis.call('XRANGE', KEYS[1], from, '+', 'COUNT', math.min(STRIDE, most - frames))
  for _, entry in ipairs(entries) do
    local number, fields = entry[1]:sub(1, -3), entry[2]
    frames, bytes, from = frames + 1, bytes + #fields[6], number + 1
    page[frames] = { number, fields[2], fields[4], fields[6] }
    if bytes >= PAGE_BYTES then return page end
  end
until #entries < STRIDE or frames == most
return page
