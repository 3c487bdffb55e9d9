---@meta _
-- The store, as `tactus.store` and `room.store`. Whatever reads or writes waits for its result.

---@class tactus.Store
---@field of_player fun(self: self, player: string): tactus.Group
---@field group fun(self: self, name: string): tactus.Group
---@field leaderboard fun(self: self, name: string): tactus.Leaderboard
---@field shared fun(self: self, namespace: string): tactus.Store The namespace that plugins share by this name.
---@field players fun(self: self, after?: string, limit?: integer): string[]
---@field groups fun(self: self, after?: string, limit?: integer): string[]
---@field export_player fun(self: self, player: string): table
---@field erase_player fun(self: self, player: string)

---@class tactus.Group
---@field get fun(self: self, key: string): value: any, revision: integer
---@field put fun(self: self, key: string, value: any)
---@field delete fun(self: self, key: string)
---@field increment fun(self: self, key: string, amount?: integer): integer
---@field update fun(self: self, key: string, change: fun(old: any): any): any `change` may run again, and can't wait.
---@field compare_and_set fun(self: self, key: string, revision: integer, value: any): boolean
---@field write fun(self: self, writes: tactus.Write[]): boolean Makes all of them, or none.
---@field keys fun(self: self, after?: string, limit?: integer): string[]
---@field once fun(self: self, idempotency_key: string): tactus.Group

---@class tactus.Write
---@field key string
---@field put? any
---@field increment? integer
---@field delete? boolean
---@field if_revision? integer
---@field expires_in? number

---@class tactus.Leaderboard
---@field submit fun(self: self, player: string, score: integer): best: integer
---@field add fun(self: self, player: string, points: integer): sum: integer
---@field top fun(self: self, count: integer): tactus.Standing[]
---@field rank fun(self: self, player: string): tactus.Standing?
---@field around fun(self: self, player: string, reach: integer): tactus.Standing[]

---@class tactus.Standing
---@field rank integer
---@field player string
---@field score integer
---@field [string] any
