---@meta tactus.grid
-- An index of things on a plane. A search gives a new list, in the order in which its things were first put.

---@class tactus.Grid
---@field new fun(cell_size: number): tactus.Grid The usual radius of a search is a good size.
---@field put fun(self: self, thing: any, x: number, y: number) Adds a thing, such as a table or an id, or moves it.
---@field remove fun(self: self, thing: any)
---@field clear fun(self: self)
---@field near fun(self: self, x: number, y: number, radius: number): any[]
---@field within fun(self: self, min_x: number, min_y: number, max_x: number, max_y: number): any[]
local Grid = {}

return Grid
