package dev.tactus.core.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CadenceTest {
  @Test
  void thirtyHertzIsThirtyThoughEachBeatIsTakenLate() {
    Cadence cadence = new Cadence(30, 7);
    for (int beat = 1; beat < 30 * 3600; beat++) {
      cadence.advance(cadence.deadline() + Duration.ofMillis(5).toNanos());
    }
    assertThat(cadence.deadline()).isEqualTo(7 + Duration.ofHours(1).toNanos());
  }

  @Property(seed = "2", tries = 300)
  void aStallIsFollowedByAGapAndNoBurst(
      @ForAll @IntRange(min = 1, max = 1000) int hertz,
      @ForAll @LongRange(min = 1, max = 100_000_000_000_000_000L) long stall) {
    Cadence cadence = new Cadence(hertz, 0);
    long interval = cadence.interval();
    long now = cadence.deadline() + interval + stall;
    cadence.advance(now);
    assertThat(cadence.deadline() - now).isBetween(interval / 2, interval * 3 / 2 + 1);
  }
}
