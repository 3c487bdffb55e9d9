package dev.tactus.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.tactus.fuzz.Seeds;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The name in a record server's message, which becomes a file's. */
class RecordNameFuzz {
  private static final Path FOLDER = Path.of("records");

  static Stream<byte[]> seeds() {
    return Seeds.text("final 2-1", "../..\\a:b", "COM1 .x", "-é\u202e.", "棋".repeat(70));
  }

  @MethodSource("seeds")
  @FuzzTest
  void aNameStaysOneOrdinaryFileInItsFolder(byte[] bytes) {
    String safe = RecordNames.safe(new String(bytes, UTF_8));
    String ascii = RecordNames.ascii(safe);
    for (String name : List.of(safe, ascii)) {
      assertThat(name.getBytes(UTF_8)).hasSizeLessThanOrEqualTo(201);
      assertThat(name)
          .doesNotContain("/", "\\", ":", "..")
          .doesNotStartWith(".")
          .doesNotStartWith("-");
      assertThat(name.chars().noneMatch(Character::isISOControl)).isTrue();
      assertThat(name.split("\\.", 2)[0].strip().toLowerCase(Locale.ROOT))
          .isNotIn("con", "nul", "com1");
    }
    assertThat(FOLDER.resolve(ascii + ".rec").normalize().getParent()).isEqualTo(FOLDER);
  }
}
