package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The module {@code tactus.grid}. */
class GridTest extends LuaFixture {
  @ParameterizedTest
  @ValueSource(strings = {"1e-300", "0.25", "7", "20", "1e300"})
  void findsWhatASearchThroughEverythingFindsAndInThatOrder(String cellSize) {
    String code =
        """
        math.randomseed(1)
        local AWKWARD = { 0/0, 1/0, -1/0, 1e308, -1e300, 1e200, math.maxinteger, math.mininteger, -0.0 }
        local function number()
          return math.random(20) == 1 and AWKWARD[math.random(#AWKWARD)]
            or math.random(-50, 50) + (math.random(2) == 1 and 0 or math.random())
        end
        local grid, all, found = require("tactus.grid").new(%s), {}, 0
        local function check(got, is_wanted)
          local wanted = {}
          for _, one in ipairs(all) do wanted[#wanted + 1] = is_wanted(one) and one.id or nil end
          assert(table.concat(got, " ") == table.concat(wanted, " "), table.concat(got, " "))
          found = found + #got
        end
        for _ = 1, 1500 do
          local id, choice, at = math.random(150), math.random(400), #all + 1
          for i, one in ipairs(all) do at = one.id == id and i or at end
          if choice == 1 then
            grid:clear(); all = {}
          elseif choice < 60 then
            grid:remove(id); table.remove(all, at)
          else
            local x, y = number(), number()
            grid:put(id, x, y); all[at] = { id = id, x = x + 0.0, y = y + 0.0 }
          end
          local x, y, r = number() + 0.0, number() + 0.0, number() / 2
          local function in_square(one)
            return one.x >= x - r and one.x <= x + r and one.y >= y - r and one.y <= y + r
          end
          local unit = r > 1e150 and 2.0 ^ 600 or 1
          check(grid:within(x - r, y - r, x + r, y + r), in_square)
          check(grid:near(x, y, r), function(one)
            return in_square(one) and ((one.x - x) / unit) ^ 2 + ((one.y - y) / unit) ^ 2 <= (r / unit) ^ 2
          end)
        end
        return found
        """;
    assertThat(Integer.parseInt(eval(code.formatted(cellSize)))).isGreaterThan(5000);
  }

  @Test
  void aMistakeIsNamedAndChangesNothing() {
    String code =
        """
        local Grid = require "tactus.grid"
        local grid = Grid.new(1)
        grid:put("a", 0, 0)
        local function why(...) return (select(2, pcall(...))) end
        return { why(Grid.new, 0), why(grid.put, grid, "a", 9), why(grid.put, grid, nil, 1, 1),
          why(grid.near, grid, 0, 0, "far"), grid:near(0, 0, 1), grid:near(9, 9, 1) }
        """;
    assertThat(eval(code))
        .contains("above 0, not 0", "y must be a number, not nil", "can't be nil")
        .contains("the radius must be a number, not string")
        .endsWith("[\"a\"],[]]");
  }

  /** The grid is in the saved value, in a field of the room, or made by a later step. */
  @ParameterizedTest
  @ValueSource(strings = {"room.world.grid", "room.grid", "room.world.late"})
  void itSurvivesCrashesAndAReload(String place) {
    String script =
        """
        local function new_grid() return require("tactus.grid").new(10) end
        return {
          snapshot_every = 0, follows_reloads = true,
          on_create = function(room)
            room.world = { cows = { { id = 0, x = 0 } } }
            if not ("%1$s"):find "late" then
              %1$s = new_grid()
              %1$s:put(room.world.cows[1], 0, 0)
            end
          end,
          save = function(room) return room.world end,
          restore = function(room, world) room.world = world end,
          actions = { function(room)
            %1$s = %1$s or new_grid()
            local cows, ids = room.world.cows, {}
            for _, cow in ipairs(cows) do
              cow.x = cow.x + (cow.id %% 2 == 0 and 6 or -3)
              %1$s:put(cow, cow.x, 0)
            end
            cows[#cows + 1] = { id = #cows, x = 0 }
            for i, cow in ipairs(%1$s:within(-10, 0, 19, 0)) do ids[i] = cow.id end
            return ids
          end },
        }
        """
            .formatted(place);
    script("rooms/herd.lua", script);
    builder.verifyMatches();
    start();
    TestRoom room = node.login("ann").create("herd", null, null);
    for (int i = 0; i < 4; i++) {
      room.request(1, null, JsonNode.class);
      node.advance(Duration.ofSeconds(1));
      node.crash();
      room = node.login("ann").room(room.id());
    }
    script("rooms/herd.lua", "-- Edited.\n" + script);
    node.reload("lua", LuaPlugin.class);
    node.advance(Duration.ofSeconds(1));
    assertThat(room.request(1, null, JsonNode.class)).hasToString("[2,3,4]");
    assertThat(logged("napshot")).isEmpty();
    assertThat(node.records()).hasSize(2);
  }
}
