---@meta redis
-- Plain Redis, for services, when the plugin `redis` is on. All but `unsubscribe` wait for Redis's answer.

---@class tactus.Redis
---@field call fun(name: string, ...: string|number): any A string, an integer, nil, or a list of these.
---@field publish fun(channel: string, message: string|number): integer
---@field subscribe fun(channel: string, listener: fun(message: string)) Until `unsubscribe`, or the service's end.
---@field unsubscribe fun(channel: string)
local redis = {}

return redis
