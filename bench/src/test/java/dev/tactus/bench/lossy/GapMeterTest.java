package dev.tactus.bench.lossy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GapMeterTest {
  private final GapMeter meter = new GapMeter(Duration.ofNanos(150), 0);

  @Test
  void countsTheWholeOfALongGapAndNoneOfAShortOne() {
    meter.onState(150);
    meter.onState(301);
    meter.onState(350);
    assertThat(meter.nanosInGaps(400)).isEqualTo(151);
  }

  @Test
  void countsAGapThatHasNotEndedOnlyOnce() {
    assertThat(meter.nanosInGaps(1000)).isEqualTo(1000);
    meter.onState(1200);
    assertThat(meter.nanosInGaps(1200)).isEqualTo(1200);
  }
}
