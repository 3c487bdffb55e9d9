package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does what docs/tutorial.md tells its reader to do: saves its files and runs its commands. */
final class Tutorial {
  private static final Pattern STEP =
      Pattern.compile(
          "Save this as `(?<path>[^`]+)`:\\s+```\\w+\n(?<text>.*?)```|```sh\n(?<commands>.*?)```",
          Pattern.DOTALL);

  /** The real launcher would rebuild the jars that other tests are running. */
  private static final String LAUNCHER =
      """
      #!/bin/sh
      exec java -Dtactus.home="$CHECKOUT" -jar "$CHECKOUT/server-core/target/server-core.jar" "$@"
      """;

  private Tutorial() {}

  /** Follows the page in an empty folder, and gives a running node that has the result. */
  static ServerProcess follow(Path folder) throws IOException {
    Path jars = Files.createDirectory(folder.resolve("plugins-dist"));
    assertThat(Files.writeString(folder.resolve("tactus"), LAUNCHER).toFile().setExecutable(true))
        .isTrue();
    String page =
        Files.readString(TactusCommand.HOME.resolve("docs/tutorial.md")).replace("\r\n", "\n");
    Matcher step = STEP.matcher(page);
    while (step.find()) {
      if (step.group("path") != null) {
        Files.writeString(folder.resolve(step.group("path")), step.group("text"));
      } else {
        run(folder, step.group("commands"));
      }
    }
    return new ServerProcess(folder)
        .pluginsDirs(TactusCommand.HOME.resolve("plugins-dist"), jars)
        .start();
  }

  private static void run(Path folder, String commands) throws IOException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands).directory(folder.toFile());
    Path jdk = Path.of(System.getProperty("java.home"), "bin");
    shell.environment().merge("PATH", jdk.toString(), (path, first) -> first + ":" + path);
    shell.environment().put("CHECKOUT", TactusCommand.HOME.toString());
    Process process = shell.redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s%n%s", commands, said).isZero();
  }
}
