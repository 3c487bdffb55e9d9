package dev.tactus.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentTest {
  @Test
  void forgetsWhatWasUsedLongestAgo() {
    LruMap<Integer> recent = new LruMap<>();
    IntStream.range(0, 50_000).forEach(number -> recent.put("name " + number, number));
    assertThat(recent.get("name 0")).isZero();

    recent.put("one more", 0);

    assertThat(recent).hasSize(50_000).containsKey("name 0").doesNotContainKey("name 1");
  }
}
