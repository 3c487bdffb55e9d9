package dev.tactus.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditorFilesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {".a.js.swp", "a.js~", "#a.js#", "a.js.bak", "a.js___jb_tmp___", ".git/config"})
  void isNeitherServedNorACauseToReload(String name, @TempDir Path parent) throws IOException {
    Path folder = Files.createDirectory(parent.resolve(".my game"));
    Files.writeString(folder.resolve("a.js"), "1");
    long before = FileStamp.of(folder);

    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), "2");

    Map<String, byte[]> pages = new HashMap<>();
    WebFolder.read(folder, pages);
    assertThat(pages).containsOnlyKeys("a.js");
    assertThat(FileStamp.of(folder)).isEqualTo(before).isNotZero();
  }
}
