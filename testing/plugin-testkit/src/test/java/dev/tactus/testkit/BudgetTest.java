package dev.tactus.testkit;

import static com.example.herds.Swarms.BEES;
import static com.example.herds.Swarms.BUDGET;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.herds.Swarms;
import com.example.herds.Swarms.Bee;
import com.example.herds.Swarms.View;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A room's byte budget, as clients that take JSON see it. */
class BudgetTest extends NodeFixture {
  private static final Duration LONG_ENOUGH = Duration.ofSeconds(4);

  private TestClient ann;

  @BeforeEach
  void startNode() {
    node = builder.plugin("swarms", Swarms.class).verifyMatches().start();
    ann = jsonClient("ann");
  }

  private TestClient jsonClient(String name) {
    return node.connect().logIn(name, 0);
  }

  /** The bytes of state that the client has got since the last call. */
  private static int bytesOf(TestClient client) {
    return Stream.of(100, 101)
        .flatMap(action -> client.pushes(1002, action, JsonNode.class).stream())
        .mapToInt(data -> data.toString().length())
        .sum();
  }

  private static List<Bee> beesOf(TestRoom room) {
    return room.state(View.class).bees();
  }

  private static void assertHasAll(TestRoom room, int at) {
    assertThat(beesOf(room)).hasSize(BEES).allMatch(bee -> bee.at() == at);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "own", "slow", "turns"})
  void aJoinIntoAStillWorldIsSpreadOverTicks(String kind) {
    TestRoom room = ann.create(kind, null, null);
    assertThat(beesOf(room)).hasSizeLessThan(BEES / 2).contains(new Bee(BEES - 1, 0));
    TestClient eve = jsonClient("eve");
    TestRoom watched = eve.spectate(room.id());
    assertThat(beesOf(watched)).hasSizeLessThan(BEES / 2);
    bytesOf(eve);

    node.advance(Duration.ofMillis(600));
    assertThat(bytesOf(eve)).isBetween(6 * BUDGET, 12 * BUDGET);
    node.advance(LONG_ENOUGH);

    assertHasAll(room, 0);
    assertHasAll(watched, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "own", "slow"})
  void eachPlayerGetsWhatWeighsMostForThem(String kind) {
    TestRoom room = ann.create(kind, null, null);
    TestRoom bobs = jsonClient("bob").join(room.id());
    node.advance(LONG_ENOUGH);
    room.request(Swarms.FLY, 100);
    node.advance(Duration.ofMillis(200));
    bytesOf(ann);

    node.advance(LONG_ENOUGH);

    assertThat(bytesOf(ann)).isBetween(60 * BUDGET, 80 * BUDGET);
    int now = room.state(View.class).at();
    assertThat(beesOf(room).subList(BEES - 2, BEES)).allMatch(bee -> bee.at() == now);
    Bee bobsLast = beesOf(bobs).get(BEES - 1);
    node.advance(Duration.ofMillis(200));
    assertThat(List.of(bobsLast, beesOf(bobs).get(BEES - 1)))
        .matches(two -> two.get(0).at() < now || two.get(1).at() == now);
    node.advance(LONG_ENOUGH);
    assertHasAll(room, 100);
    assertHasAll(bobs, 100);
  }

  @Test
  void manyStepsOfARoomWithoutTicksShareOneRound() {
    TestRoom room = ann.create("turns", null, null);
    node.advance(LONG_ENOUGH);
    for (int step = 0; step < 20; step++) {
      room.request(Swarms.FLY, 0);
    }

    assertThat(room.state(View.class).at()).isEqualTo(20);
    assertThat(beesOf(room)).filteredOn(bee -> bee.at() > 0).hasSizeBetween(2, 10);
    node.advance(LONG_ENOUGH);
    assertHasAll(room, 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"resume", "congestion", "crash"})
  void aClientThatStartsAnewLosesNoEntity(String cause) {
    TestRoom room = ann.create("shared", null, null);
    node.advance(LONG_ENOUGH);
    ann.setCongested(cause.equals("congestion"));
    room.request(Swarms.FLY, 1);
    node.advance(Duration.ofMillis(200));
    switch (cause) {
      case "resume" -> ann.resume();
      case "congestion" -> ann.setCongested(false);
      default -> {
        node.crash();
        room = jsonClient("ann").room(room.id());
      }
    }
    node.advance(Duration.ofMillis(150));

    assertHasAll(room, 1);
  }

  @Test
  void whatKeepsAViewFarOverItsBudgetIsLoggedOnce() {
    TestRoom room = ann.create("trails", null, null);
    jsonClient("bob").join(room.id());

    node.advance(LONG_ENOUGH);

    assertThat(logged("its budget"))
        .singleElement()
        .asString()
        .contains("400 bytes", "view/trail.");
  }

  @Test
  void theLastStateOfAMatchArrivesWhole() {
    TestRoom room = ann.create("shared", null, null);

    room.request(Swarms.FINISH, null);

    assertThat(room.closedReason()).contains("finished");
    assertHasAll(room, 0);
  }

  @Test
  void aWeightThatThrowsIsLoggedOnceAndHoldsNothingBack() {
    TestRoom room = ann.create("shared", null, null);
    room.request(Swarms.SPOIL_WEIGHTS, null);
    room.request(Swarms.FLY, 20);

    node.advance(LONG_ENOUGH);

    assertHasAll(room, 20);
    assertThat(logged("threw")).hasSize(1);
  }

  @Test
  void aBudgetIsSetInTheConstructorAndIsNotTiny() {
    assertThat(ann.create("turns", null, null).request(Swarms.SET_BUDGET, null).message())
        .contains("sets its budget in its constructor");
    assertThat(ann.request(1002, 2, Map.of("kind", "tiny")).message())
        .contains("at least 32 bytes, not 31");
  }
}
