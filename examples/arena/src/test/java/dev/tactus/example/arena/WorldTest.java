package dev.tactus.example.arena;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.Player;
import dev.tactus.example.arena.World.Gem;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WorldTest {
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
  void aCopyThroughJsonPlaysTheSameMatchWithinItsBounds() throws IOException {
    ObjectMapper json = new ObjectMapper();
    Bots.fill(world, World.SLOTS - 1, random);
    play(world, random);
    World copy = json.readValue(json.writeValueAsString(world), World.class);
    play(world, new Random(8));
    play(copy, new Random(8));

    assertThat(copy).usingRecursiveComparison().isEqualTo(world);
    assertThat(world.ships.values()).allMatch(ship -> ship.score > 0);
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
