package dev.tactus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.bench.rig.Rounds;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class GrowthTest {
  @Test
  void aCostInProportionMeetsTheTarget() throws Exception {
    assertThat(figureFor(size -> 3.0 * size).verdict()).isEqualTo("under 12.0x: met");
  }

  @Test
  void aFasterGrowthMissesIt() throws Exception {
    assertThat(figureFor(size -> Math.pow(size, 1.1)).meetsTarget()).isFalse();
  }

  @Test
  void aCostLostInTheNoiseMissesIt() throws Exception {
    assertThat(figureFor(size -> size - 500).meetsTarget()).isFalse();
  }

  private static Figure figureFor(IntToDoubleFunction cost) throws Exception {
    return Growth.upTo(1000, new Rounds(1, 2), cost::applyAsDouble).figure("cost", value -> value);
  }
}
