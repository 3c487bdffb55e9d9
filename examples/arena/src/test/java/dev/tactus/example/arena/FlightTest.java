package dev.tactus.example.arena;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.Player;
import dev.tactus.example.arena.Arena.Input;
import dev.tactus.example.arena.View.Flight;
import java.io.IOException;
import java.util.Random;
import org.assertj.core.util.DoubleComparator;
import org.junit.jupiter.api.Test;

/** The page's {@code flight.js} is tested on the same file, so the two agree. */
class FlightTest {
  record Leg(boolean stun, int ticks, Input input, Flight then) {}

  @Test
  void aShipFliesAsThePagePredicts() throws IOException {
    Random random = new Random(1);
    World world = new World();
    Ship ship = world.launch(new Player("ann"), "Ann", random);
    ship.x = ship.y = 100;
    Leg[] legs =
        new ObjectMapper().readValue(getClass().getResourceAsStream("/flight.json"), Leg[].class);

    for (Leg leg : legs) {
      if (leg.stun()) {
        ship.stun();
      }
      for (int tick = 0; tick < leg.ticks(); tick++) {
        if (leg.input().shootAt() != null && ship.canShoot()) {
          world.shoot(ship, leg.input().shootAt(), View.of(world), random);
        }
        ship.fly(leg.input());
        world.step(random);
      }
      assertThat(Flight.of(ship))
          .usingRecursiveComparison()
          .withComparatorForType(new DoubleComparator(1e-5), Double.class)
          .isEqualTo(leg.then());
    }
  }
}
