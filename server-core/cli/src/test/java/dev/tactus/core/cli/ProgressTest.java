package dev.tactus.core.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
  @Test
  void itSpeaksOnlyEveryTwoSeconds() {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    AtomicLong now = new AtomicLong();
    Progress progress = new Progress(new PrintStream(said, true, UTF_8), now::get, "Reading", 5);
    for (int second = 0; second <= 5; second++) {
      now.set(TimeUnit.SECONDS.toNanos(second));
      progress.reached(second);
    }
    assertThat(said.toString(UTF_8).lines()).containsExactly("Reading: 40%", "Reading: 80%");
  }
}
