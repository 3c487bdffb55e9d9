package dev.tactus.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordNamesTest {
  @ParameterizedTest
  @CsvSource({
    "arena-42, arena-42",
    "' Zoë v. 李明 (1.2) ', Zoë v. 李明 (1.2)",
    "../../up, _.__._up",
    "C:\\games\\x, C__games_x",
    ".hidden, _hidden",
    "-rf, _rf",
    "why?., why__",
    "'a\nb\tc\u202Ed', a_b_c_d",
    "NUL, _NUL",
    "com1.final, _com1.final",
    "console, console"
  })
  void keepsLettersAndReplacesWhatAFileSystemWouldInterpret(String text, String name) {
    assertThat(RecordNames.safe(text)).isEqualTo(name);
  }

  @Test
  void countsBytesAndSplitsNoCharacter() {
    assertThat(RecordNames.safe("李".repeat(500))).isEqualTo("李".repeat(66));
    assertThat(RecordNames.safe("a" + "😀".repeat(500))).isEqualTo("a" + "😀".repeat(49));
    assertThat(RecordNames.safe("a\uD83D\0")).isEqualTo("a__");
  }
}
