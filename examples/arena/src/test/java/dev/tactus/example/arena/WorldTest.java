package dev.tactus.example.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.Player;
import dev.tactus.example.arena.Arena.Input;
import dev.tactus.example.arena.Arena.Point;
import dev.tactus.example.arena.World.Gem;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WorldTest {
  private static final Input RIGHT = new Input(new Point(1, 0), false, null);
  private static final Input DASH_RIGHT = new Input(new Point(1, 0), true, null);

  private final Random random = new Random(7);
  private final World world = new World();

  private Ship shipAt(String name, double x, int score) {
    Ship ship = world.launch(new Player(name), name, random);
    ship.x = x;
    ship.y = 400;
    ship.score = score;
    return ship;
  }

  private void run(int ticks) {
    for (int i = 0; i < ticks; i++) {
      world.step(random);
    }
  }

  @Test
  void aDashStunsAndScattersAQuarterOfTheScore() {
    Ship ann = shipAt("ann", 500, 0);
    Ship bob = shipAt("bob", 570, 40);
    ann.steer(1, 0);
    ann.dash();
    run(1);

    assertThat(bob.score).isEqualTo(30);
    assertThat(bob.stunTicks).isEqualTo(Ship.STUN_TICKS);
    assertThat(bob.speedX).isPositive();
    assertThat(ann.stunTicks).isZero();
    assertThat(ann.score + world.gems.values().stream().mapToInt(Gem::value).sum()).isEqualTo(10);
  }

  @Test
  void aBumpCostsNothing() {
    Ship ann = shipAt("ann", 500, 8);
    Ship bob = shipAt("bob", 500, 8);
    run(10);

    assertThat(ann.distanceTo(bob.x, bob.y)).isGreaterThan(2 * Ship.RADIUS);
    assertThat(List.of(ann.score, bob.score)).allMatch(score -> score >= 8);
  }

  @Test
  void aParkedShipIsOutOfReach() {
    Ship ann = shipAt("ann", 500, 0);
    Ship bob = shipAt("bob", 570, 40);
    bob.park();
    ann.steer(1, 0);
    ann.dash();
    run(5);

    assertThat(ann.x).isGreaterThan(bob.x);
    assertThat(bob.score).isEqualTo(40);
  }

  @Test
  void aDashMustRecharge() {
    Ship ann = shipAt("ann", 100, 0);
    ann.steer(1, 0);
    ann.dash();
    run(Ship.RECHARGE_TICKS - 1);
    ann.dash();
    assertThat(ann.dashTicks).isZero();
    run(1);
    ann.dash();
    assertThat(ann.dashTicks).isPositive();
  }

  @Test
  void aLongerDirectionIsNoFaster() {
    Ship ann = shipAt("ann", 100, 0);
    Ship bob = shipAt("bob", 600, 0);
    ann.steer(1, 0);
    bob.steer(1e9, 0);
    run(10);

    assertThat(bob.speedX).isPositive().isEqualTo(ann.speedX);
  }

  @Test
  void inputsBesideSteerMessagesAreNoFaster() {
    Ship ann = shipAt("ann", 100, 0);
    Ship bob = shipAt("bob", 600, 0);
    ann.steer(1, 0);
    for (int tick = 0; tick < 20; tick++) {
      if (tick % 3 > 0) {
        bob.fly(RIGHT);
      }
      bob.steer(1, 0);
      run(1);
    }

    assertThat(bob.x - 600).isCloseTo(ann.x - 100, within(1e-9));
  }

  @Test
  void aShipWaitsForALateInputAndThenGlidesToRest() {
    Ship ann = shipAt("ann", 100, 0);
    ann.fly(DASH_RIGHT);
    double waiting = ann.x;
    run(Ship.MAX_WAIT_TICKS);
    assertThat(ann.x).isEqualTo(waiting);

    run(3 * World.HERTZ);
    assertThat(ann.x).isGreaterThan(waiting);
    assertThat(ann.speedX).isCloseTo(0, within(0.01));
    assertThat(ann.rechargeTicks).isZero();
  }

  @Test
  void holdingInputsBackLengthensNeitherADashNorAStun() {
    Ship ann = shipAt("ann", 100, 0);
    ann.fly(DASH_RIGHT);
    run(1);
    Ship bob = shipAt("bob", ann.x + 30, 8);
    run(1);
    assertThat(bob.stunTicks).isZero();

    bob.stun();
    bob.fly(RIGHT);
    run(Ship.STUN_TICKS);
    assertThat(bob.stunTicks).isZero();
  }

  @Test
  void aShotHitsThoseWhoWereSeenInItsLine() {
    Ship ann = shipAt("ann", 500, 9);
    Ship ahead = shipAt("ahead", 700, 9);
    Ship poor = shipAt("poor", 800, 1);
    List<Ship> missed =
        List.of(
            shipAt("behind", 400, 9),
            shipAt("far", 1000, 9),
            shipAt("aside", 600, 9),
            shipAt("parked", 900, 9));
    missed.get(2).y += 30;
    missed.get(3).park();
    View seen = View.of(world);
    ahead.y += 200;
    world.shoot(ann, new Point(510, 400), seen, random);

    assertThat(ann.shot).isEqualTo(new Shot(1, 0, List.of(1, 2)));
    assertThat(List.of(ann.score, ahead.score, poor.score)).containsExactly(9, 7, 0);
    assertThat(missed).allMatch(ship -> ship.score == 9);
    assertThat(world.gems).hasSize(3);
    assertThat(ann.canShoot()).isFalse();
  }

  @Test
  void aShotAtAShipThatHasLeftSparesTheNextInItsSlot() {
    Ship ann = shipAt("ann", 500, 0);
    shipAt("bob", 700, 9);
    View seen = View.of(world);
    world.ships.remove(1);
    Ship cy = shipAt("cy", 100, 9);
    world.shoot(ann, new Point(700, 400), seen, random);

    assertThat(cy.score).isEqualTo(9);
  }

  @Test
  void aCopyThroughJsonPlaysTheSameMatchWithinItsBounds() throws IOException {
    ObjectMapper json = new ObjectMapper();
    Bots.fill(world, World.SLOTS - 1, random);
    play(world, random);
    World copy = json.readValue(json.writeValueAsString(world), World.class);
    play(world, new Random(8));
    play(copy, new Random(8));

    assertThat(copy).usingRecursiveComparison().isEqualTo(world);
    assertThat(world.ships.values())
        .allMatch(ship -> ship.score > 0)
        .anyMatch(ship -> ship.shot != null);
  }

  private static void play(World world, Random random) {
    for (int tick = 0; tick < 60 * World.HERTZ; tick++) {
      Bots.fly(world, random);
      world.step(random);
      assertThat(world.gems).hasSizeLessThanOrEqualTo(World.MAX_GEMS);
      assertThat(world.ships.values())
          .allMatch(ship -> ship.x > 0 && ship.x < World.WIDTH)
          .allMatch(ship -> ship.y > 0 && ship.y < World.HEIGHT);
    }
  }
}
