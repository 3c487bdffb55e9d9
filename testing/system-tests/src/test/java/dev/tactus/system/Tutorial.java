package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Does what docs/start/tutorial.md tells its reader to do, and checks the code that it quotes. */
final class Tutorial {
  private static final Pattern STEP =
      Pattern.compile(
          "(?:(?:From|In) `(?<path>[^`]+)`:\\s+)?```(?<kind>\\w+)\n(?<text>.*?)```",
          Pattern.DOTALL);

  private Tutorial() {}

  /** Leaves {@code dev} running, and gives what the other commands have printed. */
  static String follow(AuthorShell shell) throws IOException {
    String page =
        Files.readString(TactusCommand.HOME.resolve("docs/start/tutorial.md"))
            .replace("\r\n", "\n");
    StringBuilder printed = new StringBuilder();
    for (Matcher step = STEP.matcher(page); step.find(); ) {
      String path = step.group("path");
      String text = step.group("text");
      if (text.startsWith("./tactus dev")) {
        shell.serve(text);
      } else if (step.group("kind").equals("sh")) {
        printed.append(shell.run(text));
      } else if (step.group("kind").equals("diff")) {
        shell.save(path, patched(shell.read(path), text), "now serves");
      } else {
        assertThat(shell.read(path)).contains(text);
      }
    }
    return printed.toString();
  }

  private static String patched(String file, String diff) {
    for (String hunk : diff.split("(?m)^\\.\\.\\.\n", -1)) {
      assertThat(file).containsOnlyOnce(without("+", hunk));
      file = file.replace(without("+", hunk), without("-", hunk));
    }
    return file;
  }

  private static String without(String sign, String hunk) {
    return hunk.lines()
        .filter(line -> !line.startsWith(sign))
        .map(line -> line.substring(1) + "\n")
        .collect(Collectors.joining());
  }
}
