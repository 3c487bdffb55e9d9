package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.system.TactusCommand.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that need no running node. */
class CommandLineTest {
  @TempDir static Path folder;
  private static ServerProcess server;

  @BeforeAll
  static void installACommand() throws IOException {
    server = new ServerProcess(folder);
    PluginJars.plugin("tools").resource("Repeat.java").writeTo(server.dropIn());
  }

  static void assertOneLine(Result result, int status, String message) {
    assertThat(result.err().lines()).singleElement().asString().contains(message);
    assertThat(result.status()).isEqualTo(status);
  }

  @Test
  void checkListsThePluginsAndLeavesTheDataAlone() throws IOException {
    Result check = server.run("check", "--set", "plugins.later.x=1");

    assertThat(check.status()).isZero();
    assertThat(check.out()).contains("codec-json", "tools 1.0.0", "The conf is valid.");
    assertThat(check.err()).contains("WARN", "plugins.later");
    assertThat(server.dataDir()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run --set tick_herz=1                        | did you mean tick_hertz?
          check --set plugins.example-guess.higest=1   | did you mean plugins.example-guess.highest?
          check --set plugins.example-guess.highest=0  | plugins.example-guess.highest must be 1
          check --set plugins.tools.enable=false       | did you mean plugins.tools.enabled?
          check --set listeners.tcp.codec=jsno         | did you mean json?
          repaet                                       | did you mean repeat?
          call 1 1 {oops                               | the data isn't JSON
          call --port 99999 1 1                        | from 1 to 65535
          """)
  void aMistakeIsOneLineAndStatus2(String line, String message) throws IOException {
    assertOneLine(server.run(line.split(" ", -1)), 2, message);
  }

  @Test
  void anUnknownFlagShowsTheUsage() throws IOException {
    Result result = TactusCommand.run(folder, "run", "--prot");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("--prot", "Usage: tactus run");
  }

  @Test
  void helpListsThePluginsCommandsToo() throws IOException {
    Result help = server.run("--help");

    assertThat(help.status()).isZero();
    assertThat(help.out()).contains("classpath").containsPattern("repeat +Prints its arguments");
  }

  @Test
  void aPluginsCommandGetsItsArgumentsAndSetsTheStatus() throws IOException {
    assertThat(server.run("repeat", "-x", "two words", "--json", "@file"))
        .isEqualTo(new Result(1, "[-x, two words, --json, @file] in tools\n", ""));
    assertOneLine(server.run("repeat"), 1, "some/Library");
    assertThat(server.dataDir()).doesNotExist();
  }

  @Test
  void theClassPathIsAbsoluteAndHasNoInternals() throws IOException {
    String classPath = TactusCommand.run(folder, "classpath").out().strip();

    assertThat(Stream.of(classPath.split(File.pathSeparator, -1)).map(Path::of))
        .allSatisfy(jar -> assertThat(jar).isAbsolute().isRegularFile())
        .map(jar -> jar.getFileName().toString())
        .anyMatch(name -> name.startsWith("plugin-api"))
        .noneMatch(name -> name.matches("(netty|server-).*"));
  }
}
