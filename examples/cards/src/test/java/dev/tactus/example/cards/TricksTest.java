package dev.tactus.example.cards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.example.cards.Tricks.Outcome;
import dev.tactus.example.cards.Tricks.Play;
import dev.tactus.example.cards.Tricks.Side;
import dev.tactus.example.cards.Tricks.View;
import dev.tactus.matchmaker.MatchmakerPlugin;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TricksTest {
  private static final Profile WINNER = new Profile(25, 10);
  private static final Profile LOSER = new Profile(-25, 0);

  record Found(String room) {}

  record Queued(double rating) {}

  private final TestNode node =
      TestNode.builder()
          .plugin("matchmaker", MatchmakerPlugin.class)
          .plugin("example-cards", CardsPlugin.class)
          .verifyMatches()
          .start();
  private final TestClient ann = node.login("ann");
  private final TestClient bob = node.login("bob");
  private final Map<Player, TestRoom> tables = new HashMap<>();

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void aHandIsSeenOnlyByItsHolder() {
    String room = sitDown();
    TestClient eve = node.login("eve");
    eve.request(1002, 3, Map.of("code", view(ann.player()).watchCode(), "spectate", true));

    assertThat(view(ann.player()).hand())
        .hasSize(5)
        .doesNotContainAnyElementsOf(view(bob.player()).hand());
    View watched = eve.room(room).state(View.class);
    assertThat(watched.hand()).isEmpty();
    assertThat(watched.watchCode()).isNull();
    assertThat(watched.sides().values()).containsExactly(new Side(5, 0), new Side(5, 0));
  }

  @Test
  void onlyACardInHandMayBePlayedAndOnlyInTurn() {
    sitDown();
    Player leader = turn();
    int theirs = view(other(leader)).hand().get(0);

    assertThat(play(other(leader), theirs).reason()).isEqualTo("not_your_turn");
    assertThat(play(leader, theirs).reason()).isEqualTo("no_such_card");
    assertThat(turn()).isEqualTo(leader);
  }

  @Test
  void theHigherCardTakesTheTrickAndLeads() {
    sitDown();
    Player leader = turn();
    int led = view(leader).hand().get(2);
    int answer = view(other(leader)).hand().get(2);
    play(leader, led);
    assertThat(view(other(leader)).led()).isEqualTo(led);
    play(other(leader), answer);

    Player taker = led > answer ? leader : other(leader);
    assertThat(view(leader).sides())
        .isEqualTo(Map.of(taker, new Side(4, 1), other(taker), new Side(4, 0)));
    assertThat(turn()).isEqualTo(taker);
  }

  @Test
  void eachTurnHasItsOwnTimeAndThenTheLowestCardIsPlayed() {
    sitDown();
    Player leader = turn();
    int lowest = Collections.min(view(other(leader)).hand());
    node.advance(Duration.ofSeconds(15));
    play(leader, view(leader).hand().get(0));
    node.advance(Tricks.TURN_TIME.minusMillis(1));
    assertThat(view(other(leader)).hand()).hasSize(5);

    node.advance(Duration.ofMillis(1));
    assertThat(view(other(leader)).hand()).hasSize(4).doesNotContain(lowest);
  }

  @Test
  void theWinnerIsPaidOnceAndIsRatedByItAfterARestart() {
    sitDown();
    while (view(ann.player()).sides().values().stream().allMatch(side -> side.tricks() < 3)) {
      assertThat(play(turn(), view(turn()).hand().get(0)).code()).isEqualTo(200);
    }
    node.advance(Duration.ofMinutes(15));
    Player winner = tables.get(ann.player()).outcome(Outcome.class).winner();
    assertThat(view(winner).sides().get(winner).tricks()).isEqualTo(3);
    boolean annWon = winner.equals(ann.player());

    node.restart();
    TestClient won = node.login(annWon ? "ann" : "bob");
    assertThat(profile(won)).isEqualTo(WINNER);
    assertThat(profile(node.login(annWon ? "bob" : "ann"))).isEqualTo(LOSER);
    assertThat(queue(won).rating()).isEqualTo(25);
  }

  @Test
  void whoeverLeavesLosesAndBothLeavingPaysOnlyOne() {
    String room = sitDown();
    ann.send(1002, 4, Map.of("room", room));
    bob.send(1002, 4, Map.of("room", room));
    node.advance(Duration.ofMinutes(1));

    assertThat(profile(ann)).isEqualTo(LOSER);
    assertThat(profile(bob)).isEqualTo(WINNER);
  }

  @Test
  void aDroppedPlayerComesBackToTheirHand() {
    String room = sitDown();
    List<Integer> hand = view(ann.player()).hand();
    ann.close();
    node.advance(Duration.ofSeconds(10));

    assertThat(node.login("ann").room(room).state(View.class).hand()).isEqualTo(hand);
  }

  @Test
  void nobodyIsPaidIfTheOpponentNeverComes() {
    TestRoom table = ann.join(findMatch());
    assertThat(table.state(View.class).watchCode()).isNull();
    node.advance(Tricks.TIME_TO_COME);

    assertThat(table.closedReason()).contains("finished");
    assertThat(profile(ann)).isEqualTo(new Profile(0, 0));
  }

  @Test
  void clientsCannotMakeRoomsOfTheirOwn() {
    assertThat(ann.request(1002, 2, Map.of("kind", "cards")).code()).isEqualTo(403);
  }

  private String findMatch() {
    queue(ann);
    queue(bob);
    node.advance(Duration.ofSeconds(1));
    return ann.pushes(1004, 100, Found.class).get(0).room();
  }

  private String sitDown() {
    String room = findMatch();
    tables.put(ann.player(), ann.join(room));
    tables.put(bob.player(), bob.join(room));
    return room;
  }

  private Reply play(Player player, int card) {
    return tables.get(player).request(Tricks.PLAY, new Play(card));
  }

  private View view(Player player) {
    return tables.get(player).state(View.class);
  }

  private Player turn() {
    return view(ann.player()).turn();
  }

  private Player other(Player player) {
    return player.equals(ann.player()) ? bob.player() : ann.player();
  }

  private static Queued queue(TestClient client) {
    return client.request(1004, 1, Map.of("kind", "cards"), Queued.class);
  }

  private static Profile profile(TestClient client) {
    return client.request(Lobby.TYPE, Lobby.PROFILE, null, Profile.class);
  }
}
