package dev.tactus.system;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An archive of a node's parsed classes, like the launcher's. It takes a third off each start. */
final class ClassArchive {
  /** The JavaScript tests read it too. */
  private static final Path FILE =
      TactusCommand.HOME.resolve("testing/system-tests/target/node.jsa");

  private ClassArchive() {}

  /** Makes it if the jar is newer. Two test processes may both do so. */
  static synchronized Path of(Path jar) throws IOException {
    if (FILE.toFile().lastModified() < jar.toFile().lastModified()) {
      Path folder = Files.createTempDirectory(FILE.getParent(), "archive");
      Path made = folder.resolve("node.jsa");
      List<String> trial =
          List.of(
              "run",
              "--stop-when-ready",
              "--set=data_dir=" + folder.resolve("data"),
              "--set=listeners.tcp.port=0",
              "--set=listeners.web.port=0",
              "--set=plugins.console.port=0");
      List<String> java = TactusCommand.java("-XX:ArchiveClassesAtExit=" + made, jar);
      TactusCommand.Result result = new TactusCommand(java, folder, Map.of(), trial).finish();
      assertThat(made).as("After %s", result).exists();
      Files.move(made, FILE, ATOMIC_MOVE);
    }
    return FILE;
  }
}
