package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoomsTest extends LuaFixture {
  private static final String DICE =
      """
      local tactus = require "tactus"
      return {
        max_players = 2,
        report_to = "loader",
        snapshot_every = 0,
        on_create = function(room) room.rolls = {} end,
        view = function(room) return { rolls = room.rolls } end,
        save = function(room) return room.rolls end,
        restore = function(room, rolls) room.rolls = rolls end,
        actions = {
          function(room, player)
            table.insert(room.rolls, math.random(1000000) * STEP)
            return room.rolls[#room.rolls]
          end,
          function() tactus.refuse("not_your_turn", "Wait.") end,
          function(room, player)
            room:send(player, 9, room.store:of_player(player):update("purse", function(purse)
              return { coins = (purse.coins or 0) + 3 }
            end))
          end,
          function(room, player)
            local price = room:call("loader", "price", { size = 2 })
            room:send(player, 9, room.store:of_player(player):increment("coins", price))
          end,
          function(room) room:finish { rolls = #room.rolls } end,
          function(room, _, data) return { value = assert(load(data.code, "=test"))(room) } end,
        },
      }
      """;

  @BeforeEach
  void dice() {
    builder.verifyMatches();
    script("rooms/dice.lua", DICE.replace("STEP", "1"));
  }

  private TestRoom join() {
    eval(
        """
        tactus.register "loader"
        tactus.on("price", function(order) return order.size * 5 end)
        tactus.on("room_closed", function(report) closed = report end)
        """);
    return node.login("ann").joinOrCreate("dice");
  }

  private static String inRoom(TestRoom room, String code) {
    Reply reply = room.request(6, Map.of("code", code));
    return reply.code() == 200
        ? reply.data(JsonNode.class).path("value").toString()
        : reply.message();
  }

  @Test
  void aRoomAnswersRefusesCallsStoresAndFinishes() {
    TestRoom room = join();
    long roll = room.request(1, null, Long.class);
    assertThat(room.state(JsonNode.class).path("rolls").path(0).asLong()).isEqualTo(roll);
    assertThat(room.request(2, null).reason()).isEqualTo("not_your_turn");
    room.request(3, null);
    assertThat(room.pushes(9, JsonNode.class)).singleElement().hasToString("{\"coins\":3}");
    room.request(4, null);
    assertThat(room.pushes(9, Long.class)).containsExactly(10L);
    room.request(5, null);
    assertThat(eval("return closed.outcome")).isEqualTo("{\"rolls\":1}");
  }

  @Test
  void aMatchGoesOnAfterACrashOnTheScriptsThatItBeganWith() {
    TestRoom room = join();
    long first = room.request(1, null, Long.class);
    node.crash(() -> script("rooms/dice.lua", DICE.replace("STEP", "-1")));

    TestRoom again = node.login("ann").room(room.id());
    assertThat(again.request(1, null, Long.class)).isPositive();
    assertThat(again.state(JsonNode.class).path("rolls").path(0).asLong()).isEqualTo(first);
    assertThat(node.login("bob").joinOrCreate("dice").request(1, null, Long.class)).isNegative();
  }

  @Test
  void keysComeInOrder() {
    TestRoom room = join();
    String table =
        "local t = { 'x', b = 1, a = 1, [10] = 1, [2.5] = 1, [true] = 1, B = 1 }; local keys = {};";
    String ordered = "[1,2.5,10,\"B\",\"a\",\"b\",true]";
    assertThat(inRoom(room, table + "for k in pairs(t) do keys[#keys + 1] = k end return keys"))
        .isEqualTo(ordered);
    assertThat(
            inRoom(
                room,
                table + "for k in next, t do keys[#keys + 1] = k; t[k] = nil end return keys"))
        .isEqualTo(ordered);
  }

  @Test
  void timeComesFromTheRoom() {
    TestRoom room = join();
    long began = node.now().getEpochSecond();
    inRoom(
        room,
        "local room = ...; room:after(90, function() room:broadcast(8, { os.time(), os.clock() }) end)");
    node.advance(Duration.ofSeconds(91));
    assertThat(room.pushes(8, JsonNode.class))
        .singleElement()
        .hasToString("[" + (began + 90) + ",90.0]");
  }

  @Test
  void aRoomCannotReachPastItsDoor() {
    builder.set("plugins.lua.allow.files", "true");
    TestRoom room = join();
    assertThat(inRoom(room, "require 'skynet'")).contains("can't be used in a room");
    assertThat(inRoom(room, "return { type(io), type(require('tactus').store) }"))
        .isEqualTo("[\"nil\",\"nil\"]");
  }

  @Test
  void admissionRunsOutsideTheRoomAndGivesTheSeat() {
    script(
        "rooms/club.lua",
        """
        local tactus = require "tactus"
        return {
          admit = function(applicant)
            if applicant.join.word ~= "please" then tactus.refuse("rude", "Say please.") end
            return { visit = tactus.store:of_player(applicant.player):increment("visits") }
          end,
          actions = { function(room, player) return room:seat(player).visit end },
        }
        """);
    start();
    TestClient ann = node.login("ann");
    assertThat(ann.request(1002, 1, Map.of("kind", "club")).reason()).isEqualTo("rude");
    assertThat(
            ann.joinOrCreate("club", null, Map.of("word", "please")).request(1, null, Long.class))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          max_player = 2             | max_player is no setting
          tick_hertz = 0.5           | tick_hertz has a value of the wrong type
          on_joined = print          | on_joined is no hook
          save = print               | save and restore go together
          actions = { move = print } | the keys of actions are whole numbers
          messages = { ping = true } | messages[ping] must be a function
          """)
  void aWrongKindStopsTheBootAndIsNamed(String field, String complaint) {
    script("rooms/dice.lua", "return { " + field + " }");
    assertThatThrownBy(this::start).hasMessageContainingAll("rooms/dice.lua", complaint);
  }

  @Test
  void addressesTheCollectorAndTheZoneStayOut() {
    TestRoom room = join();
    assertThat(inRoom(room, "local t = {}; return ('%d%%p %-18s|%s %p'):format(5, t, print, t)"))
        .isEqualTo("\"5%p table: 0x00000001 |function: 0x00000002 0x00000001\"");
    assertThat(inRoom(room, "setmetatable({}, { __gc = print })")).contains("finalizers");
    assertThat(inRoom(room, "return collectgarbage 'count'")).isEqualTo("0");
    assertThat(
            inRoom(
                room,
                "local t = { year = 1970, month = 1, day = 32, hour = 0 };"
                    + "return { os.time(t), t.month, os.date('%b %d %H', 0) }"))
        .isEqualTo("[2678400,2,\"Jan 01 00\"]");
  }

  @Test
  void sortingIsStableAtEveryLength() {
    String code =
        """
        local by_rank = { __lt = function(a, b) return a.rank < b.rank end }
        for length = 0, 130 do
          local list = {}
          for i = 1, length do list[i] = setmetatable({ rank = math.random(5), was = i }, by_rank) end
          table.sort(list, length % 2 == 0 and by_rank.__lt or nil)
          assert(#list == length)
          for i = 2, length do
            local a, b = list[i - 1], list[i]
            assert(a.rank < b.rank or a.rank == b.rank and a.was < b.was)
          end
        end
        return true
        """;
    assertThat(inRoom(join(), code)).isEqualTo("true");
  }

  @Test
  void aReplayRepeatsNoLineOfTheLog() {
    script("rooms/dice.lua", DICE.replace("save =", "-- ").replace("restore =", "-- "));
    TestRoom room = join();
    inRoom(
        room,
        "print 'said 1'; require('tactus').log.warn 'said 2'; (...):after(1, function() error 'said 3' end)");
    node.advance(Duration.ofSeconds(2));
    inRoom(room, "");
    node.crash();
    inRoom(node.login("ann").room(room.id()), "print 'said 4'");
    assertThat(logged("said ")).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aMethodThatIsCalledWithADotSaysSo() {
    assertThat(inRoom(join(), "(...).broadcast(1, 2)")).contains("as room:broadcast(...)");
  }

  @Test
  void aTickingRoomGoesOnFromASnapshotThoughItsFilesAreGone() {
    script("map.json", "{\"reward\": 7}");
    script(
        "rooms/mine.lua",
        """
        local tactus = require "tactus"
        return {
          tick_hertz = 20 / 2, snapshot_every = 1, max_spectators = 1,
          assets = { map = "map.json" }, match_by = { "depth" },
          on_create = function(room)
            room.world = { beats = 0, paid = 0, ore = { [10] = 0.5, ["\\xff"] = 1 << 62 } }
            room:every(1, function() room.world.beats = room.world.beats + 1 end)
          end,
          on_tick = function(room) room.world.noise = math.random(1000) end,
          actions = {
            function(room) room:schedule(4, "dug", tactus.json.decode(room:asset "map")) end,
            function(room)
              print("restored", room.is_restored)
              return { room.world.ore["\\xff"], room.world.ore[10] }
            end,
          },
          messages = { dug = function(room, map) room:call_then("loader", "price", { size = map.reward }, "sold") end },
          results = { sold = function(room, result) room.world.paid = result.sent.size + result.reply end },
          view = function(room) return { beats = room.world.beats, noise = room.world.noise } end,
          view_for = function(room) return { paid = room.world.paid } end,
          save = function(room) return room.world end,
          restore = function(room, world) room.world, room.is_restored = world, true end,
        }
        """);
    script(
        "framework/loader.lua",
        """
        local tactus = require "tactus"
        tactus.register "loader"
        tactus.on("price", function(order) return order.size * 5 end)
        """);
    start();
    TestRoom room = node.login("ann").joinOrCreate("mine");
    assertThat(node.login("bob").joinOrCreate("mine", Map.of("hat", 1), null).id())
        .isEqualTo(room.id());
    assertThat(node.login("cy").joinOrCreate("mine", Map.of("depth", 1), null).id())
        .isNotEqualTo(room.id());
    room.request(1, null);
    node.advance(Duration.ofSeconds(3));
    node.crash(
        () ->
            Stream.of("rooms/mine.lua", "map.json")
                .forEach(file -> assertThat(scripts.resolve(file).toFile().delete()).isTrue()));

    node.login("bob");
    TestRoom again = node.login("ann").room(room.id());
    TestRoom watched = node.login("di").spectate(room.id());
    node.advance(Duration.ofSeconds(2));
    assertThat(again.state(JsonNode.class)).hasToString("{\"paid\":42}");
    assertThat(watched.state(JsonNode.class).path("beats").asInt()).isEqualTo(5);
    assertThat(again.request(2, null, JsonNode.class)).hasToString("[" + (1L << 62) + ",0.5]");
    assertThat(logged("restored true")).hasSize(1);
    assertThat(again.request(1, null).code()).isEqualTo(200);
  }
}
