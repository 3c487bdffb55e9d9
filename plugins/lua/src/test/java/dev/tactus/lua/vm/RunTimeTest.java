package dev.tactus.lua.vm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RunTimeTest {
  private Duration cpu = Duration.ofHours(1);
  private final RunTime time = new RunTime(Duration.ofSeconds(4), () -> cpu.toNanos());

  private double after(long seconds) {
    cpu = cpu.plusSeconds(seconds);
    return time.read();
  }

  @Test
  void oneLongGapDoesNotUseUpTheLimit() {
    assertThat(after(0)).isZero();
    assertThat(after(1)).isEqualTo(0.25);
    assertThat(after(60)).isEqualTo(0.75);
    assertThat(after(2)).isEqualTo(1.25);
    time.restart();
    assertThat(after(9)).isZero();
  }
}
