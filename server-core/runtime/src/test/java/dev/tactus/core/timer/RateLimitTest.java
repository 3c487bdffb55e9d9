package dev.tactus.core.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  private static final long SECOND = 1_000_000_000;

  private static long passed(RateLimit rate, long now) {
    return IntStream.range(0, 1000).filter(attempt -> rate.tryTake(now)).count();
  }

  @Test
  void aSecondsWorthPassesAtOnceAndRefillsEvenly() {
    RateLimit rate = new RateLimit(200);
    assertThat(passed(rate, 0)).isEqualTo(200);
    assertThat(passed(rate, SECOND / 10)).isEqualTo(20);
    assertThat(passed(rate, 3600 * SECOND)).isEqualTo(200);
  }

  @Test
  void zeroIsNoLimit() {
    assertThat(passed(new RateLimit(0), 0)).isEqualTo(1000);
  }
}
