package dev.tactus.bench.lossy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DelayLineTest {
  private final DelayLine line = new DelayLine(Duration.ofNanos(25));

  @Test
  void holdsEachPacketForItsDelay() {
    line.add(new byte[] {1}, 0);
    line.add(new byte[] {2}, 10);
    assertThat(line.poll(24)).isNull();
    assertThat(line.poll(25)).containsExactly(1);
    assertThat(line.poll(34)).isNull();
    assertThat(line.poll(35)).containsExactly(2);
  }

  @Test
  void losesItsShareOfThePackets() {
    assertThat(delivered(100_000)).isEqualTo(100_000);
    line.setLoss(10);
    assertThat(delivered(100_000)).isBetween(89_500, 90_500);
  }

  private int delivered(int sent) {
    int count = 0;
    for (int i = 0; i < sent; i++) {
      line.add(new byte[1], 0);
      count += line.poll(25) == null ? 0 : 1;
    }
    return count;
  }
}
