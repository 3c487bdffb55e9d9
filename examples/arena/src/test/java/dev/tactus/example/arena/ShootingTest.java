package dev.tactus.example.arena;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.example.arena.Arena.Input;
import dev.tactus.example.arena.Arena.Options;
import dev.tactus.example.arena.Arena.Point;
import dev.tactus.example.arena.View.Sprite;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ann hovers, and shoots at Bob, who circles her at full speed. Closing replays each match. */
class ShootingTest {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final Point CENTRE = new Point(600, 400);
  private static final int ANN = 0;
  private static final int BOB = 1;

  private final TestNode node =
      TestNode.builder().plugin("example-arena", ArenaPlugin.class).verifyMatches().start();
  private TestRoom ann = enter(node.login("ann"));
  private TestRoom bob = enter(node.login("bob"));

  @BeforeEach
  void takePlaces() {
    fly(5 * World.HERTZ);
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void aShotHitsWhatItsShooterSaw() {
    assertThat(shootAtBobAsHeWas(3, true).hits()).containsExactly(BOB);
  }

  @Test
  void shotsHitThroughLatencyAndLossAndAfterACrash() {
    for (int number = 1; number <= 10; number++) {
      if (number % 5 == 1) {
        node.crash();
        ann = enter(onBadNetwork("ann"));
        bob = enter(onBadNetwork("bob"));
      }
      Shot shot = shootAtBobAsHeWas(1, true);

      assertThat(shot.number()).isEqualTo(number);
      assertThat(shot.hits()).containsExactly(BOB);
    }
  }

  @Test
  void aShotAtWhereAShipNoLongerIsOnTheScreenMisses() {
    assertThat(shootAtBobAsHeWas(4, false).hits()).isEmpty();
  }

  @Test
  void aShooterCannotReachFurtherBackThanHerLag() {
    assertThat(shootAtBobAsHeWas(World.HERTZ, true).hits()).isEmpty();
  }

  @Test
  void holdingTheTriggerShootsOnceASecond() {
    for (int tick = 0; tick < 3 * World.HERTZ; tick++) {
      ann.input(new Input(CENTRE, false, CENTRE));
      ann.input(new Input(CENTRE, false, CENTRE));
      node.advance(TICK);
    }

    assertThat(requireNonNull(ship(ann, ANN).shot()).number()).isEqualTo(3);
  }

  private TestClient onBadNetwork(String name) {
    TestClient client = node.login(name);
    client.setNetwork(Duration.ofMillis(150), Duration.ofMillis(20), 0.1);
    return client;
  }

  private TestRoom enter(TestClient client) {
    TestRoom room = client.joinOrCreate("arena", new Options(120, 0), null);
    node.advance(Duration.ofSeconds(1));
    return room;
  }

  /** Ann aims at where Bob was some ticks ago, and says that she sees either then or now. */
  private Shot shootAtBobAsHeWas(int ticksAgo, boolean seesThen) {
    fly(3 * World.HERTZ);
    Point target = new Point(ship(ann, BOB).x(), ship(ann, BOB).y());
    long then = ann.tick();
    fly(ticksAgo, then);
    step(target, seesThen ? then : ann.tick());
    fly(World.HERTZ);
    return requireNonNull(ship(ann, ANN).shot());
  }

  private void fly(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
      step(null, ann.tick());
    }
  }

  private void fly(int ticks, long seen) {
    for (int tick = 0; tick < ticks; tick++) {
      step(null, seen);
    }
  }

  private void step(@Nullable Point target, long seen) {
    double angle = bob.tick() * 0.06;
    Point orbit = new Point(CENTRE.x() + 300 * Math.cos(angle), CENTRE.y() + 300 * Math.sin(angle));
    ann.input(new Input(toward(CENTRE, ship(ann, ANN)), false, target), (double) seen);
    bob.input(new Input(toward(orbit, ship(bob, BOB)), false, null));
    node.advance(TICK);
  }

  private static Point toward(Point goal, Sprite ship) {
    return new Point((goal.x() - ship.x()) / 150, (goal.y() - ship.y()) / 150);
  }

  private static Sprite ship(TestRoom room, int slot) {
    return requireNonNull(room.state(View.class).ships().get(slot));
  }
}
