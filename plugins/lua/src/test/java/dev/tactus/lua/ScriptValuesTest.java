package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestRoom;
import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A script's values that JSON can't carry as they are. */
class ScriptValuesTest extends LuaFixture {
  private static final String HELPERS =
      """
      local function cycle(size)
        local all = {}
        for i = 1, size do all[i] = { all = all } end
        for i = 2, size do table.move(all, 1, size, 1, all[i]) end
        return all[1]
      end
      local function deep()
        local list = {}
        for _ = 1, 500 do list = { list } end
        return list
      end
      local half = ("A😀"):sub(1, 3)
      """;

  private TestRoom startRoom(String value, String hooks) {
    script(
        "rooms/odd.lua",
        HELPERS
            + "local function odd() return %s end\nreturn { tick_hertz = 10, %s }"
                .formatted(value, hooks));
    builder.verifyMatches();
    start();
    return node.login("ann").create("odd", null, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          { half, [half] = 1 }        | {'1':'A\uFFFD','A\uFFFD':1} | half of a character
          { 0 / 0, -math.huge }       | ['NaN','-Infinity']      | NaN or infinite
          math.maxinteger             | 9223372036854775807      | beyond 2^53
          cycle(1)                    | {'all':[null]}           | a cycle
          { [{ x = 1 }] = 1, [true] = 2 } | {'true':2,'{\\'x\\':1}':1} |
          { 'b', ['1'] = 'a' }        | {'1':'a'}                | keys that are equal
          """)
  void aRoomShowsItAtEveryTickAndPlaysOn(String value, String shown, String words) {
    TestRoom room =
        startRoom(
            value,
            """
            view = function(room) return { tick = room:tick(), odd = odd() } end,
            on_tick = function(room) room:broadcast(1, odd()); room:label(odd()) end,
            actions = { function(room) room:finish(odd()) end },
            """);

    node.advance(Duration.ofSeconds(2));

    JsonNode state = room.state(JsonNode.class);
    assertThat(state.path("tick").asInt()).isGreaterThanOrEqualTo(20);
    assertThat(List.of(state.path("odd"), room.pushes(1, JsonNode.class).get(19)))
        .allSatisfy(odd -> assertThat(odd.toString().replace('"', '\'')).isEqualTo(shown));
    room.request(1, null);
    assertThat(room.closedReason()).contains("finished");
    if (words != null) {
      assertThat(logged(words)).hasSizeBetween(1, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"deep()", "cycle(30)"})
  void soDoesOneWithAHugeTangle(String value) {
    TestRoom room =
        startRoom(value, "view_for = function() return { shown = true, odd = odd() } end");

    assertThat(room.state(JsonNode.class).path("shown").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"half", "0 / 0", "cycle(1)", "{ [{}] = 1 }", "{ 1, ['1'] = 1 }"})
  void aCallOrAWriteRaisesAndTheMatchGoesOn(String value) {
    TestRoom room =
        startRoom(
            value,
            """
            view = function(room) return room:tick() end,
            on_tick = function(room)
              if room:tick() % 2 == 0 then room:call("any", "take", odd()) end
              room.store:group("guild"):put("key", odd())
            end,
            """);

    node.advance(Duration.ofSeconds(2));

    assertThat(room.state(Integer.class)).isGreaterThanOrEqualTo(20);
    assertThat(logged("threw")).hasSizeGreaterThanOrEqualTo(20);
  }

  @Test
  void aReasonIsRepaired() {
    TestRoom room =
        startRoom(
            "half", "on_tick = function(room) if room:tick() > 5 then room:close(odd()) end end");

    node.advance(Duration.ofSeconds(2));

    assertThat(room.closedReason()).contains("A\uFFFD");
  }

  @Test
  void theStoreGivesBackKeysThatAreNumbers() {
    assertThat(
            eval(
                """
                local guild = tactus.store:group "guild"
                local function bag() return { items = { "a", [1001] = { [2.5] = 3 }, ["7"] = 4 } } end
                local function holds(value)
                  local items, count = value.items, 0
                  for _ in pairs(items) do count = count + 1 end
                  return count == 3 and items[1] == "a" and items[1001][2.5] == 3 and items["7"] == 4
                end
                guild:put("put", bag())
                guild:write { { key = "written", put = bag() } }
                guild:compare_and_set("set", 0, bag())
                return {
                  holds(guild:update("put", function(old) return assert(holds(old)) and old end)),
                  holds(guild:get "put"), holds(guild:get "written"), holds((guild:get "set")),
                }
                """))
        .isEqualTo("[true,true,true,true]");
  }

  record Bag(Map<Integer, Integer> counts, Map<String, Integer> recent) {}

  @Test
  void javaAndLuaUpdateOneValueAndKeepEachOthersKeysAndOrder() {
    Map<String, Integer> recent = new LinkedHashMap<>(Map.of("z", 1));
    recent.put("a", 2);
    ServiceProvider java =
        plugin ->
            List.of(
                ServiceType.atBoot(
                    "java",
                    context -> {
                      Group guild = context.store().shared("both").group("guild");
                      context.publicRoute(
                          8,
                          1,
                          Void.class,
                          request ->
                              request.replyWith(
                                  guild
                                      .update(
                                          "bag",
                                          Bag.class,
                                          old ->
                                              new Bag(
                                                  old.counts(),
                                                  old.recent().isEmpty() ? recent : old.recent()))
                                      .thenApply(Bag::toString)));
                      return new Service() {};
                    }));
    builder.plugin("java", java);
    String update =
        "return tactus.store:shared('both'):group('guild'):update('bag', function(bag) %s; return bag end).counts[5]";

    eval(update.formatted("bag.counts = { [5] = 1 }"));
    TestClient client = node.connect();
    client.request(8, 1, null);

    assertThat(eval(update.formatted("bag.counts[5] = bag.counts[5] + 1; bag.recent.m = 3")))
        .isEqualTo("2");
    assertThat(client.request(8, 1, null, String.class))
        .isEqualTo("Bag[counts={5=2}, recent={z=1, a=2, m=3}]");
  }

  @Test
  void aNumberThatLuaCannotHoldIsLogged() {
    start();

    node.connect().request(7, 1, Map.of("code", "return 1", "seed", BigInteger.TWO.pow(64)));

    assertThat(logged("beyond 64 bits")).hasSize(1);
  }
}
