package dev.tactus.core.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RunningTimeTest {
  private Duration elapsed = Duration.ZERO;
  private final RunningTime time = new RunningTime(() -> elapsed.toNanos());

  @Test
  void aFreezeCountsForASecondAtMostBeforeAndAfterTheNextBeat() {
    elapsed = Duration.ofMillis(900);
    assertThat(time.beat()).isZero();
    elapsed = elapsed.plusSeconds(20);
    assertThat(Duration.ofNanos(time.nanos())).hasMillis(1900);
    assertThat(time.beat()).hasSeconds(19);
    assertThat(Duration.ofNanos(time.nanos())).hasMillis(1900);
    elapsed = elapsed.plusMillis(100);
    assertThat(Duration.ofNanos(time.nanos())).hasMillis(2000);
  }
}
