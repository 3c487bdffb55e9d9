---@meta tactus
-- What `require "tactus"` gives, for the Lua language server. Times are in seconds.

---A room has only `settings`, `json`, `base64`, `log`, `array` and `refuse`.
---@class tactus
---@field settings table The conf's `plugins.lua.settings`.
---@field json tactus.Json
---@field base64 tactus.Base64
---@field log tactus.Log
---@field store tactus.Store
---@field rooms tactus.Rooms
---@field array fun(items?: table): table Marks a table as a list in JSON, even while it is empty.
---@field refuse fun(reason: string, message?: string) Raises a 422 that the sender sees.
---@field self integer This service's handle.
---@field launch fun(name: string, ...: string): integer? Starts a service, and waits until it has.
---@field exit fun() Ends this service.
---@field register fun(name: string) Names this service.
---@field on fun(method: string, handler: fun(...): ...) Handles calls and sends.
---@field call fun(service: tactus.Address, method: string, ...): ... Waits for the results, or raises.
---@field send fun(service: tactus.Address, method: string, ...) Awaits nothing.
---@field keyed fun(type: string, key: string|integer): tactus.Keyed The address of `keyed/<type>.lua` for a key.
---@field on_event fun(event: tactus.Event, handler: fun(...))
---@field route fun(type: integer, action: integer, handler: fun(request: tactus.Request): any) For players.
---@field public_route fun(type: integer, action: integer, handler: fun(request: tactus.Request): any) For anyone.
---@field http_route fun(method: string, path: string, handler: tactus.HttpHandler)
---@field fetch fun(request: tactus.Fetch, body?: string): tactus.Fetched Waits for an HTTP response.
---@field push fun(player: string, type: integer, action: integer, data?: any)
---@field push_to_all fun(type: integer, action: integer, data?: any)
---@field kick fun(player: string, reason: string) Ends a player's session.
---@field gate fun(decide: fun(login: table)) Sees each login, and may `refuse` it.
---@field match_terms fun(kind: string, decide: fun(player: string, terms: tactus.Terms): tactus.Terms?) May `refuse`.
---@field subscribe fun(topic: string, handler: fun(data: any))
---@field unsubscribe fun(topic: string)
---@field publish fun(topic: string, data?: any)
---@field hand_over fun(key: string, save: (fun(): any), restore: fun(state: any)) Carries state over a reload.
---@field now fun(): number The wall clock, since 1970.
---@field secret fun(name: string): string? One of the conf's `plugins.lua.secrets`.
---@field after fun(seconds: number, f: fun()): integer
---@field every fun(seconds: number, f: fun()): integer
---@field cancel fun(timer: integer): boolean
---@field sleep fun(seconds: number)
---@field fork fun(f: function, ...): thread Runs `f` once this coroutine waits or ends.
local tactus = {}

---@alias tactus.Event "ready"|"tick"|"tick_over_quota"|"player_online"|"player_offline"|"player_resync"|"stop"
---@alias tactus.Keyed { type: string, key: string }
---@alias tactus.Address string|integer|tactus.Keyed A name, a handle or a keyed service.
---@alias tactus.Failure { code: integer, reason: string, msg: string }
---@alias tactus.Request { player: string?, data: any, key: string?, address: string }
---@alias tactus.Headers table<string, string>
---@alias tactus.HttpRequest { method: string, path: string, query: string?, headers: tactus.Headers, body: string }
---@alias tactus.HttpHandler fun(request: tactus.HttpRequest): body: any, status: integer?, headers: tactus.Headers?
---@alias tactus.Fetch { url: string, method?: string, headers?: tactus.Headers, timeout?: number }
---@alias tactus.Fetched { status: integer, headers: tactus.Headers, body: string }

---What the matchmaker matches a ticket on.
---@class tactus.Terms
---@field min_players integer
---@field max_players integer
---@field rating number
---@field attributes table<string, string>
---@field options table

---@class tactus.Json
---@field encode fun(value: any): string
---@field decode fun(json: string): any

---@class tactus.Base64
---@field encode fun(bytes: string): string
---@field decode fun(text: string): string

---@class tactus.Log
---@field debug fun(...)
---@field info fun(...)
---@field warn fun(...)
---@field error fun(...)

---A service's way to rooms. Each function waits.
---@class tactus.Rooms
---@field create fun(kind: string, options?: table): id: string
---@field create_private fun(kind: string, options?: table): id: string, code: string
---@field get_or_create fun(kind: string, key: string, options?: table): id: string
---@field admit fun(kind: string, options: table?, player: string, join?: any): seat: any
---@field reserve fun(id: string, player: string, seat?: any)
---@field send fun(id: string, message: string, data?: any) Runs one of the kind's `messages`.
---@field close fun(id: string, reason: string)
---@field list fun(kind: string): table[] The public rooms.
---@field playback fun(id_or_code: string, viewer: string, as?: string, join?: any): playback: string

return tactus
