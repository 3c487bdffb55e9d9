package dev.tactus.store.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The cluster directory's names and files. */
abstract class DirectoryChecks extends JournalChecks {
  private static final Duration HOUR = Duration.ofHours(1);

  DirectoryChecks(SharedJournalContract backend) {
    super(backend);
  }

  @Test
  void aNameHoldsItsLatestValueForItsLifetime() throws IOException {
    ClusterDirectory directory = bob().directory();
    assertThat(directory.get("n")).isEmpty();
    ann().directory().lease("n", "first", HOUR.multipliedBy(9));
    ann().directory().lease("n", "一", HOUR);

    backend.letTimePass(HOUR.minusMinutes(1));
    assertThat(directory.get("n")).isEqualTo("一");
    backend.letTimePass(Duration.ofMinutes(1));
    assertThat(directory.get("n")).isEmpty();
  }

  @Test
  void aFileIsKeptAndReplaced() throws IOException {
    byte[] content = new byte[1_300_000];
    new Random(1).nextBytes(content);
    assertThat(bob().directory().file("f")).isEmpty();
    ann().directory().putFile("f", content, HOUR);
    assertThat(bob().directory().file("f")).contains(content);
    assertThat(bob().directory().get("f")).isEmpty();
    ann().directory().putFile("f", new byte[0], HOUR);
    assertThat(bob().directory().file("f")).contains(new byte[0]);
  }

  @Test
  void aFileEndsWithItsLifetime() throws IOException {
    ann().directory().putFile("f", new byte[4], HOUR);

    backend.letTimePass(HOUR.minusMinutes(1));
    assertThat(bob().directory().file("f")).contains(new byte[4]);
    backend.letTimePass(Duration.ofMinutes(1));
    assertThat(bob().directory().file("f")).isEmpty();
  }
}
