package dev.tactus.bench.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RoundsTest {
  @Test
  void alternatesTheOrderAndDropsTheWarmUp() throws Exception {
    AtomicInteger turn = new AtomicInteger();
    Map<String, Rounds.Trial> trials = new LinkedHashMap<>();
    trials.put("ours", turn::incrementAndGet);
    trials.put("theirs", turn::incrementAndGet);

    Map<String, Samples> samples = new Rounds(1, 3).alternate(trials);

    assertThat(samples.get("ours").values()).containsExactly(4.0, 5.0, 8.0);
    assertThat(samples.get("theirs").values()).containsExactly(3.0, 6.0, 7.0);
  }

  @Test
  void takesRatiosWithinARound() {
    Samples ratios =
        new Samples(List.of(8.0, 1.0, 6.0, 9.0)).over(new Samples(List.of(2.0, 1.0, 3.0, 3.0)));

    assertThat(List.of(ratios.min(), ratios.median(), ratios.max())).containsExactly(1.0, 2.5, 4.0);
  }
}
