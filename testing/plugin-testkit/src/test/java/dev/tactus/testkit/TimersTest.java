package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimersTest extends NodeFixture {
  @Test
  void fireNeverEarlyInDeadlineOrderWithTiesInTheOrderSet() {
    start(
        main -> {
          main.timers().after(ms(20), () -> seen.add("late"));
          main.timers().after(ms(10), NodeFixture::bug);
          IntStream.range(0, 200).forEach(n -> main.timers().after(ms(10), () -> seen.add(n)));
          main.timers().after(Duration.ofSeconds(Long.MAX_VALUE), () -> seen.add("never"));
        });
    node.advance(ms(10).minusNanos(1));
    assertThat(seen).isEmpty();
    node.advance(Duration.ofNanos(1));
    assertThat(seen).isEqualTo(IntStream.range(0, 200).boxed().toList());
    node.advance(ms(10));
    assertThat(seen).endsWith(199, "late");
  }

  @Test
  void aCancelledTimerNeverFiresEvenIfDueOrRunning() {
    long[] ids = new long[2];
    start(
        main -> {
          Timers timers = main.timers();
          ids[0] =
              timers.every(ms(10), () -> seen.add(timers.cancel(ids[0]) && timers.cancel(ids[1])));
          ids[1] = timers.after(ms(10), () -> seen.add("cancelled"));
        });
    node.advance(ms(100));
    assertThat(seen).containsExactly(true);
  }

  @Test
  void aRepeatingTimerNeitherDriftsNorPilesUp() {
    start(
        main -> {
          Instant origin = main.now();
          main.timers()
              .every(
                  ms(10),
                  () -> {
                    seen.add(Duration.between(origin, main.now()).toMillis());
                    node.stall(ms(3));
                  });
        });
    node.advance(ms(25));
    node.stall(ms(50));
    node.advance(ms(20));
    assertThat(seen).containsExactly(10L, 20L, 75L, 80L, 90L);
  }

  @Test
  void timersEndWithTheirService() {
    start(
        main -> {
          main.timers().after(ms(10), main::exit);
          main.timers().every(ms(10), () -> seen.add("after the exit"));
        });
    node.advance(ms(100));
    assertThat(seen).isEmpty();
    assertThat(node.metric("services")).isEqualTo(CORE_SERVICES);
  }
}
