package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A key names one request in Lua too, and a Lua admission charges once for each seat. */
class RequestKeysTest extends LuaFixture {
  private static final Map<String, String> CLUB = Map.of("kind", "club");

  @Test
  void aPrizeThatAnotherServiceDrawsAfterASleepIsPaidOnce() {
    script(
        "service/chest.lua",
        """
        local skynet, tactus = require "skynet", require "tactus"
        skynet.start(function()
          skynet.dispatch("lua", function(_, _, player)
            skynet.sleep(10)
            local prize = "prize " .. math.random(1 << 40)
            tactus.store:of_player(player):increment(prize)
            skynet.retpack(prize)
          end)
        end)
        """);
    String shop =
        """
        local chest = skynet.newservice "chest"
        tactus.route(7, 2, function(request)
          skynet.yield()
          return skynet.call(chest, "lua", request.player)
        end)
        """;
    eval(shop);
    TestClient ann = node.login("ann");
    String prize = ann.request(7, 2, 1, "k").data(String.class);

    node.crash();
    eval(shop);
    ann = node.login("ann");

    assertThat(ann.request(7, 2, 1, "k").data(String.class)).isEqualTo(prize);
    assertThat(ann.request(7, 2, 2, "k").reason()).isEqualTo("key_reused");
    assertThat(eval("return " + groupOf(ann) + ":keys()")).isEqualTo("[\"" + prize + "\"]");
  }

  @Test
  void aKeyedReadCostsNoWriteAndRunsAgain() {
    eval(
        """
        tactus.route(7, 2, function(request)
          skynet.error("a read")
          return tactus.store:group "shop":get "price" or request.data
        end)
        """);
    TestClient ann = node.login("ann");

    assertThat(Stream.of(1, 2).map(data -> ann.request(7, 2, data, "k").data(Integer.class)))
        .containsExactly(1, 2);
  }

  @Test
  void aTimerThatPaysAfterTheAnswerIsSetOnce() {
    String shop =
        """
        tactus.route(7, 2, function(request)
          tactus.after(0.02, function() tactus.store:of_player(request.player):increment "coins" end)
          return "soon"
        end)
        """;
    for (int run = 0; run < 2; run++) {
      eval(shop);
      node.login("ann").request(7, 2, 1, "k");
      node.advance(Duration.ofSeconds(1));
      node.crash();
    }

    assertThat(eval("return " + groupOf(node.login("ann")) + ":get 'coins'")).isEqualTo("1");
  }

  @Test
  void aRoomRefusesOtherDataUnderAKey() {
    startAClubWithAFee();
    TestRoom room = node.login("ann").joinOrCreate("club");

    assertThat(Stream.of(1, 2, 1).map(data -> room.request(1, data, "k")).map(Reply::code))
        .containsExactly(200, 409, 200);
  }

  @Test
  void aFeeIsChargedOnceWhereverTheNodeDiesAndAgainForTheNextSeat() {
    startAClubWithAFee();
    boolean wasAnswered = false;
    for (int steps = 0; !wasAnswered; steps += 2) {
      assertThat(steps).isLessThan(100);
      TestClient player = node.login("player " + steps);
      node.settle();
      int index = player.send(1002, 1, CLUB);
      IntStream.range(0, steps).forEach(step -> node.step());
      node.crash();
      wasAnswered = player.isAnswered(index);

      player = node.login("player " + steps);
      String fees = "return " + groupOf(player) + ":get 'fees'";
      player.joinOrCreate("club").leave();
      assertThat(eval(fees)).as("after %d steps", steps).isEqualTo("1");
      player.joinOrCreate("club").leave();
      assertThat(eval(fees)).as("after %d steps", steps).isEqualTo("2");
    }
  }

  private void startAClubWithAFee() {
    script(
        "rooms/club.lua",
        """
        local tactus = require "tactus"
        return {
          admit = function(applicant) tactus.store:of_player(applicant.player):increment "fees" end,
          actions = { function(room, player, data) return data end },
        }
        """);
    start();
  }

  private static String groupOf(TestClient player) {
    return "tactus.store:of_player '" + player.player().id() + "'";
  }
}
