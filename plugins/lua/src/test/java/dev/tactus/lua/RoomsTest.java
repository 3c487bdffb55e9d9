package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
        tactus.on("roomClosed", function(report) closed = report end)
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
    long roll = room.ask(1, null, Long.class);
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
    long first = room.ask(1, null, Long.class);
    node.crash(() -> script("rooms/dice.lua", DICE.replace("STEP", "-1")));

    TestRoom again = node.login("ann").room(room.id());
    assertThat(again.ask(1, null, Long.class)).isPositive();
    assertThat(again.state(JsonNode.class).path("rolls").path(0).asLong()).isEqualTo(first);
    assertThat(node.login("bob").joinOrCreate("dice").ask(1, null, Long.class)).isNegative();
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
    assertThat(inRoom(room, "pairs { [{}] = 1 }")).contains("a key that is a table has none");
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
    assertThat(inRoom(room, "return { type(io), type(require('tactus').store), tostring {} }"))
        .isEqualTo("[\"nil\",\"nil\",\"table\"]");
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
    assertThat(ann.joinOrCreate("club", null, Map.of("word", "please")).ask(1, null, Long.class))
        .isEqualTo(1);
  }

  @Test
  void aWrongKindStopsTheBootAndIsNamed() {
    script("rooms/dice.lua", "return { max_player = 2 }");
    assertThatThrownBy(this::start)
        .hasMessageContainingAll("rooms/dice.lua", "max_player is no setting", "max_players");
  }
}
