package dev.tactus.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLimitsTest {
  @TempDir Path folder;

  @Test
  void tooLargeAWebFolderIsRefusedUnread() throws IOException {
    for (int number = 0; number < 257; number++) {
      try (RandomAccessFile sparse =
          new RandomAccessFile(folder.resolve(number + ".png").toFile(), "rw")) {
        sparse.setLength(1 << 20);
      }
    }
    Map<String, byte[]> read = new HashMap<>();

    assertThatThrownBy(() -> WebFolder.read(folder, read)).hasMessageContaining("over 256 MiB");
    assertThat(read).isEmpty();
  }

  @Test
  void aChangeTooDeepInAWatchedFolderGoesUnseen() throws IOException {
    Path deepest = Files.createDirectories(folder.resolve("d/".repeat(32)));
    Path within = Files.writeString(deepest.resolveSibling("within.lua"), "");
    Path past = Files.writeString(deepest.resolve("past.lua"), "");
    long before = FileStamp.of(folder);

    Files.writeString(past, "changed");
    assertThat(FileStamp.of(folder)).isEqualTo(before);
    Files.writeString(within, "changed");
    assertThat(FileStamp.of(folder)).isNotEqualTo(before);
  }

  @Test
  void aChangePastTheCountOfFilesGoesUnseen() throws IOException {
    for (int number = 0; number <= 20_000; number++) {
      Files.createFile(folder.resolve(number + ".lua"));
    }
    List<Path> asWalked;
    try (Stream<Path> files = Files.list(folder)) {
      asWalked = files.toList();
    }
    long before = FileStamp.of(folder);

    Files.writeString(asWalked.get(20_000), "changed");
    assertThat(FileStamp.of(folder)).isEqualTo(before);
    Files.writeString(asWalked.get(19_999), "changed");
    assertThat(FileStamp.of(folder)).isNotEqualTo(before);
  }
}
