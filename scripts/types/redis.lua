---@meta redis
-- Plain Redis, for services, when the plugin `redis` is on.

local redis = {}

---Sends one command and waits for its reply. Blocking commands are refused.
---@param name string
---@param ... string|number
---@return any reply A string, an integer, nil, or a list of these.
function redis.call(name, ...) end

---@param channel string
---@param message string|number
---@return integer listeners How many connections to that Redis node heard it.
function redis.publish(channel, message) end

---Waits until Redis has confirmed it. It lasts until `unsubscribe`, or the service's end.
---@param channel string
---@param listener fun(message: string) Runs in a coroutine of its own.
function redis.subscribe(channel, listener) end

---@param channel string
function redis.unsubscribe(channel) end

return redis
