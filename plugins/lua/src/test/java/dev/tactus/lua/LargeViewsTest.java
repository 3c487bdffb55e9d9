package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestRoom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a script's views reach their clients: as they are, rounded, or within a budget. */
class LargeViewsTest extends LuaFixture {
  private TestRoom create(String kind) {
    script("rooms/game.lua", kind);
    builder.verifyMatches();
    start();
    return node.login("ann").create("game", null, null);
  }

  /** A reply is packed and read by other code than a view. */
  @Test
  void aViewIsWhatAReplyWithItWouldBe() {
    TestRoom room =
        create(
            """
            local SCALARS = { 0, 1, 1.0, -7, 1 << 40, 0.1, true, false, "", "名", ("x"):rep(200) }
            local KEYS = { "id", "x", "y", ("k"):rep(50), 1, 2, 3, 0, -1, 500, 2.5 }
            local Class = {}
            local function value(depth)
              local choice, t = math.random(depth == 0 and 1 or 7), {}
              if choice == 1 then
                return SCALARS[math.random(#SCALARS)]
              end
              for i = 1, math.random(0, depth == 1 and math.random(4) == 1 and 40 or 4) do
                local key = choice == 2 and i or choice == 3 and "k" .. math.random(50) or KEYS[math.random(choice + 4)]
                t[key] = value(math.random(0, depth - 1))
              end
              local proxy = { __pairs = function() return pairs { a = 1 } end }
              local metas = { Class, getmetatable(require("tactus").array()), depth == 1 and choice == 3 and proxy or nil }
              return setmetatable(t, metas[math.random(6)])
            end
            return {
              view = function(room) return { room.value } end,
              actions = { function(room) room.value = value(3) return { room.value } end },
            }
            """);
    for (int i = 0; i < 600; i++) {
      JsonNode reply = room.request(1, null, JsonNode.class);
      assertThat(room.state(JsonNode.class)).isEqualTo(reply);
    }
  }

  @ParameterizedTest
  @CsvSource({"ships, false", "fog, false", "fog, true"})
  void aBusyWorldArrivesAndReplays(String kind, boolean asList) {
    String folder = Path.of("src/test/resources/worlds").toAbsolutePath().toString();
    node = builder.set("plugins.lua.script_dir", folder).verifyMatches().start();
    TestRoom anns = node.login("ann").create(kind, Map.of("as_list", asList), null);
    TestRoom bobs = node.login("bob").join(anns.id());
    node.advance(Duration.ofSeconds(1));

    for (TestRoom room : new TestRoom[] {anns, bobs}) {
      JsonNode view = room.request(1, null, JsonNode.class);
      assertThat(view.elements().next().size()).isGreaterThanOrEqualTo(10);
      assertThat(room.state(JsonNode.class)).isEqualTo(view);
    }
  }

  @Test
  void theManualsExampleRuns() throws IOException {
    String page = Files.readString(Path.of("../../docs/games/lua-rooms.md"));
    int start = page.indexOf("-- scripts/rooms/sea.lua");
    TestRoom room = create(page.substring(start, page.indexOf("```", start)));
    int atFirst = room.state(JsonNode.class).path("ships").size();
    node.advance(Duration.ofSeconds(1));

    JsonNode view = room.state(JsonNode.class);
    assertThat(view.path("ships").size()).isBetween(40, 150).isGreaterThan(atFirst);
    assertThat(view.at("/own/x").asText()).matches("20[67]\\d\\.\\d\\d?");
  }

  @Test
  void aPrecisionCoversWhatIsInsideItsFieldAndTheNearestCounts() {
    TestRoom room =
        create(
            """
            local point = { 1.26, -0.004, 7 }
            return {
              precision = { x = 0.01, path = 0.5, far = 10 },
              view = function()
                return { x = 0.1 + 0.2, path = { point, { x = 1.267, y = 1.267 } }, far = point, exact = point }
              end,
            }
            """);

    assertThat(room.state(JsonNode.class))
        .hasToString(
            "{\"exact\":[1.26,-0.004,7],\"far\":[0.0,0.0,7],"
                + "\"path\":[[1.5,0.0,7],{\"x\":1.27,\"y\":1.5}],\"x\":0.3}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "precision = { x = 0 }      | x: a precision is above 0",
        "precision = { x = -0.1 }   | a precision is above 0",
        "precision = 0.01           | precision has a value of the wrong type",
        "budget = 5                 | at least 32 bytes",
        "weight = function() end    | weight needs a budget"
      })
  void aBadSettingStopsTheBoot(String setting, String complaint) {
    script("rooms/game.lua", "return { " + setting + " }");

    assertThatThrownBy(this::start).hasMessageContaining(complaint);
  }

  /** The things are in a list, or in a table by number or by name, which may be inside a list. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "view     | id        | { things = things }",
        "view_for | id * 3    | { world = { tick = 0, things = things } }",
        "view     | 't' .. id | { teams = { { name = 'red', things = things } } }",
        "view_for | id        | things"
      },
      quoteCharacter = '"')
  void theHeaviestGoFirstAndTheRestFollow(String hook, String key, String view) {
    TestRoom room =
        create(
            """
            local things = {}
            for id = 1, 500 do things[%s] = { id = id } end
            return {
              budget = 200,
              %s = function() return %s end,
              weight = function(room, player, thing, key)
                return things[key] == thing and player == room:players()[1] and thing.id or 0
              end,
            }
            """
                .formatted(key, hook, view));

    assertThat(room.state(JsonNode.class).findValuesAsText("id"))
        .contains("500", "499")
        .hasSizeLessThan(100);
    node.advance(Duration.ofSeconds(3));
    assertThat(room.state(JsonNode.class).findValuesAsText("id")).hasSize(500);
  }

  @Test
  void aWeightThatIsNoNumberIsLogged() {
    TestRoom room =
        create(
            """
            return { budget = 200, view = function() return { { id = 1 } } end, weight = function() end }
            """);

    assertThat(room.state(JsonNode.class)).hasToString("[{\"id\":1}]");
    assertThat(logged("weight must return a number, not nil")).hasSize(1);
  }
}
