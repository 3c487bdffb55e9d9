package dev.tactus.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.store.RequestRecord.KeptAnswer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecentAnswersTest {
  private static final RequestSlot SLOT = RequestSlot.of(new MessageKey("k", "", "ann"), true);

  @ParameterizedTest
  @CsvSource({"50000, 1", "32, 524288"})
  void pastTheCountOrTheBytesTheOldestIsForgotten(int fitting, int bytes) {
    RecentAnswers recent = new RecentAnswers(new Simulation());
    KeptAnswer answer = new KeptAnswer(200, "", "", new byte[bytes], null, null);

    IntStream.rangeClosed(0, fitting).forEach(i -> recent.add(SLOT, "data " + i, answer));

    assertThat(recent.find(SLOT, "data 0")).isEmpty();
    assertThat(recent.find(SLOT, "data 1")).isPresent();
  }
}
