package dev.tactus.core.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.service.Simulation;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeriodicTaskTest {
  @Test
  void anErrorDoesNotEndIt() {
    Simulation clock = new Simulation();
    AtomicInteger runs = new AtomicInteger();
    PeriodicTask.Work failsOnce =
        () -> {
          if (runs.incrementAndGet() == 1) {
            throw new NoClassDefFoundError("a class");
          }
          return Duration.ofSeconds(1);
        };

    new PeriodicTask("test", clock, clock, failsOnce).start();
    clock.advance(Duration.ofSeconds(2));

    assertThat(runs).hasValue(3);
  }
}
