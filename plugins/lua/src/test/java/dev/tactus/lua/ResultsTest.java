package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Lua room's writes, results and reports don't go missing. */
class ResultsTest extends LuaFixture {
  private static final String INN =
      """
      return {
        tick_hertz = 20,
        report_to = "clerk",
        on_leave = function(room, player)
          local bag = room.store:of_player(player)
          bag:put("stays", (bag:get("stays") or 0) + 1)
        end,
        actions = { function(room) room:finish { winner = "ann" } end },
      }
      """;

  private static final String DUEL =
      """
      return {
        on_create = function(room)
          room:after(60, function() room:close "too_slow" end)
        end,
      }
      """;

  @BeforeEach
  void openTheInn() {
    script("rooms/inn.lua", INN);
    script("rooms/duel.lua", DUEL);
    script(
        "service/clerk.lua",
        """
        local tactus = require "tactus"
        tactus.register "clerk"
        tactus.on("room_closed", function(closed)
          local books = tactus.store:group "books"
          assert(books:get "open", "the books are shut")
          books:put("winner", closed.outcome.winner)
        end)
        """);
    eval("skynet.newservice 'clerk'");
  }

  @Test
  void aLeaveIsAnsweredOnceItsHookHasReadAndWritten() {
    TestClient ann = node.login("ann");
    ann.joinOrCreate("inn").leave();
    assertThat(eval("return tactus.store:of_player('%s'):get 'stays'".formatted(ann.player().id())))
        .isEqualTo("1");
  }

  @Test
  void aResultAndAFailedReportOutlastARestart() {
    TestRoom room = node.login("ann").joinOrCreate("inn");
    TestClient bob = node.login("bob");
    bob.joinOrCreate("inn");
    bob.close();
    room.request(1, null);
    eval("tactus.store:group('books'):put('open', true)");
    assertThat(logged("is kept for the next reload or start")).hasSize(1);

    node.restart();
    eval("skynet.newservice 'clerk'");
    node.advance(Duration.ofSeconds(1));
    assertThat(eval("return tactus.store:group('books'):get 'winner'")).isEqualTo("ann");
    assertThat(node.login("bob").room(room.id()).outcome(JsonNode.class))
        .hasToString("{\"winner\":\"ann\"}");
  }

  @Test
  void aCrashHoldsATurnsClockUntilThePlayerIsBackAndGivesBackASecondAtMost() {
    TestClient ann = node.login("ann");
    TestRoom room = ann.joinOrCreate("duel");
    node.advance(Duration.ofMillis(45_300));
    node.crash();
    node.advance(Duration.ofSeconds(8));
    ann.resume();

    node.advance(Duration.ofMillis(14_600));
    assertThat(room.closedReason()).isEmpty();
    node.advance(Duration.ofMillis(1100));
    assertThat(room.closedReason()).contains("too_slow");
  }

  @Test
  void joinOrCreateFindsASeatAfterAReload() {
    String room = node.login("ann").joinOrCreate("duel").id();
    script("rooms/duel.lua", DUEL.replace("60", "30"));
    node.reload("lua", LuaPlugin.class);
    assertThat(node.login("bob").joinOrCreate("duel").id()).isNotEqualTo(room);
    assertThat(node.login("ann").joinOrCreate("duel").id()).isEqualTo(room);
  }
}
