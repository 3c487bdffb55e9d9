package dev.tactus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SteppedSearchTest {
  @Test
  void comesWithinATenthOfAnyLimitAndNeverPassesIt() throws Exception {
    for (int i = 0; i <= 1500; i++) {
      int limit = i;
      assertThat(new SteppedSearch(150, 1500).greatest(size -> size <= limit))
          .isBetween(limit * 9 / 10, limit);
    }
  }

  @Test
  void stopsAtItsBound() throws Exception {
    assertThat(new SteppedSearch(1, 40).greatest(size -> true)).isEqualTo(40);
  }
}
