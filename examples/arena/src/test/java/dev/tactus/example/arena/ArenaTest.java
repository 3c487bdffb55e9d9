package dev.tactus.example.arena;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.example.arena.Arena.Input;
import dev.tactus.example.arena.Arena.Options;
import dev.tactus.example.arena.Arena.Outcome;
import dev.tactus.example.arena.Arena.Pilot;
import dev.tactus.example.arena.Arena.Point;
import dev.tactus.example.arena.Arena.Score;
import dev.tactus.example.arena.HighScores.Top;
import dev.tactus.example.arena.View.Mode;
import dev.tactus.example.arena.View.Sprite;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArenaTest {
  private static final Duration TICK = Duration.ofMillis(50);

  private final TestNode node =
      TestNode.builder().plugin("example-arena", ArenaPlugin.class).verifyMatches().start();
  private final TestClient ann = node.login("ann");

  @AfterEach
  void stop() {
    node.close();
  }

  private TestRoom enter(TestClient client, String name, Options options) {
    TestRoom room = client.joinOrCreate("arena", options, new Pilot(name));
    node.advance(TICK);
    return room;
  }

  private static Collection<Sprite> ships(TestRoom room) {
    return room.state(View.class).ships().values();
  }

  private Sprite annsShip(TestRoom room) {
    return ships(room).stream()
        .filter(ship -> ann.player().equals(ship.player()))
        .findAny()
        .orElseThrow();
  }

  /** Ann flies at the oldest gem until she has scored. */
  private void grabGem(TestRoom room) {
    node.advance(Duration.ofSeconds(1));
    for (Sprite ship = annsShip(room); ship.score() == 0; ship = annsShip(room)) {
      World.Gem gem = new TreeMap<>(room.state(View.class).gems()).firstEntry().getValue();
      assertThat(
              room.request(Arena.STEER, new Point(gem.x() - ship.x(), gem.y() - ship.y())).code())
          .isEqualTo(200);
    }
  }

  @Test
  void aLonePlayerMeetsBotsThatScore() {
    TestRoom room = ann.joinOrCreate("arena");
    node.advance(Duration.ofSeconds(20));

    assertThat(annsShip(room).name()).isEqualTo("Pilot");
    assertThat(ships(room))
        .filteredOn(ship -> ship.player() == null)
        .hasSize(3)
        .anyMatch(bot -> bot.score() > 0);
  }

  @Test
  void playersReplaceBotsUpToTenAndBotsComeBack() {
    Options crowded = new Options(120, 9);
    TestRoom room = enter(ann, "Ann", crowded);
    List<TestRoom> others =
        IntStream.range(0, 10).mapToObj(i -> enter(node.login("p" + i), "P", crowded)).toList();

    assertThat(ships(room)).hasSize(10).allMatch(ship -> ship.player() != null);
    assertThat(others.get(9).id()).isNotEqualTo(room.id());
    others.get(0).leave();
    node.advance(TICK);
    assertThat(ships(room)).hasSize(10).filteredOn(ship -> ship.player() == null).hasSize(1);
  }

  @Test
  void aDroppedPlayerKeepsHerShipAndScore() {
    TestRoom room = enter(ann, "Ann", new Options(120, 0));
    TestRoom watched = node.login("eve").spectate(room.id());
    grabGem(room);
    ann.close();
    node.advance(TICK);
    Sprite parked = annsShip(watched);
    node.advance(Duration.ofSeconds(10));

    assertThat(ships(watched)).containsExactly(parked);
    assertThat(parked.mode()).isEqualTo(Mode.AWAY);
    ann.resume();
    node.advance(TICK);
    assertThat(annsShip(watched).mode()).isEqualTo(Mode.READY);
    assertThat(annsShip(watched).score()).isGreaterThanOrEqualTo(parked.score());
  }

  @Test
  void aFinishedMatchPutsItsPlayersOnTheLeaderboardForGood() {
    TestRoom room = enter(ann, "Ann", new Options(30, 0));
    grabGem(room);
    room.request(Arena.RENAME, new Pilot("  Annie "));
    node.advance(Duration.ofSeconds(30));

    assertThat(room.closedReason()).contains("finished");
    List<Score> scores = room.outcome(Outcome.class).scores();
    assertThat(scores).extracting(Score::name).containsExactly("Annie");
    node.restart();
    Top top = node.login("bob").request(HighScores.TYPE, HighScores.TOP, null, Top.class);
    assertThat(top.scores()).isEqualTo(scores);
  }

  @Test
  void aMatchGoesOnInANewBuild() {
    TestRoom room = enter(ann, "Ann", new Options(120, 0));
    grabGem(room);
    node.reload("example-arena", ArenaPlugin.class);
    node.advance(Duration.ofSeconds(1));
    room.input(new Input(new Point(1, 0), true, null));
    node.advance(TICK);

    assertThat(annsShip(room).mode()).isEqualTo(Mode.DASHING);
    assertThat(annsShip(room).score()).isPositive();
    assertThat(enter(node.login("bob"), "Bob", new Options(120, 0)).id()).isEqualTo(room.id());
  }

  @Test
  void aLatecomerGetsAFreshMatch() {
    Options options = new Options(40, 1);
    TestRoom room = enter(ann, "Ann", options);
    node.advance(Duration.ofSeconds(36));

    assertThat(enter(node.login("bob"), "Bob", options).id()).isNotEqualTo(room.id());
  }

  @Test
  void badOptionsAndNamesAreRefusedWithTheCause() {
    assertThat(refusal("options", Map.of("seconds", 121)))
        .contains("seconds must be from 1 to 120");
    assertThat(refusal("options", Map.of("bots", 10))).contains("bots must be from 0 to 9");
    assertThat(refusal("join", Map.of("name", "x".repeat(17)))).contains("name must be up to 16");
    assertThat(refusal("join", Map.of("name", "two\nlines"))).contains("printable");
  }

  private String refusal(String field, Object value) {
    Reply reply = ann.request(1002, 1, Map.of("kind", "arena", field, value));
    assertThat(reply.code()).isEqualTo(400);
    return reply.message();
  }
}
