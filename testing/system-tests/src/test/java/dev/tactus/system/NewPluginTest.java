package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Lua projects and mistakes, from the checkout. {@link TutorialTest} has Java, from the package.
 */
class NewPluginTest {
  /** The real launcher would rebuild the jars that other tests are running. */
  private static final String TACTUS =
      "\"$JAVA_HOME/bin/java\" $JAVA_OPTS -Dtactus.home=\"$CHECKOUT\""
          + " -jar \"$CHECKOUT/server-core/cli/target/server-core.jar\" ";

  private static final String ROOM = "dot-race/scripts/rooms/dot-race.lua";

  @TempDir Path folder;

  @Test
  void aLuaProjectPassesItsTestsReloadsInDevAndIsServed() throws IOException {
    Files.writeString(folder.resolve("server.yaml"), AuthorShell.FREE_PORT);
    try (AuthorShell shell = new AuthorShell(folder)) {
      shell.run(TACTUS + "new-plugin dot-race --lua");
      assertThat(shell.run("cd dot-race && ./mvnw test"))
          .contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0")
          .doesNotContain("DEBUG");
      assertThat(folder.resolve("dot-race/sdk/plugin-testkit-sources.jar")).isNotEmptyFile();

      shell.serve(TACTUS + "dev dot-race --conf server.yaml");
      Pop pop = new Pop(shell.webPort(), "dot-race");
      pop.checkPage("/lua/");
      String good = shell.read(ROOM);
      shell.save(ROOM, good.replace("WIN = 5", "WIN = = 2"), "dot-race.lua:6:");
      assertThat(pop.play().points()).isEqualTo(5);
      shell.save(ROOM, good.replace("WIN = 5", "WIN = 2"), "now serves");
      assertThat(pop.play().points()).isEqualTo(2);

      shell.serve(
          TACTUS
              + "run --conf server.yaml --set \"data_dir=$PWD/data\""
              + " --set \"plugins.lua.script_dir=$PWD/dot-race/scripts\"");
      assertThat(new Pop(shell.webPort(), "dot-race").play().points()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dev . --latency 150 | --latency takes a time with its unit, such as 150ms, not '150'",
        "dev . --loss 0.1 | --loss takes a percentage, such as 10%, not '0.1'",
        "dev . --loss 100% | --loss must be from 0% to 90%, not 100%",
        "run --latency 150ms | Unknown options: '--latency'"
      })
  void onlyDevTakesABadNetworkAndOnlyWithUnits(String command, String cause) throws IOException {
    TactusCommand.Result result = TactusCommand.run(folder, command.split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "new-plugin, ../My Game, won't do as a plugin's name",
    "new-plugin, mine, exists already",
    "new-plugin, auth, has a plugin auth already",
    "new-plugin, arena, is the name of the game in",
    "new-plugin, four, is the name of the game in",
    "dev, mine, is no project"
  })
  void aMistakeIsOneLineAndWritesNothing(String command, String name, String cause)
      throws IOException {
    Path mine = Files.createDirectory(folder.resolve("mine"));

    TactusCommand.Result result = TactusCommand.run(folder, command, name);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(1).contains(cause);
    assertThat(mine).isEmptyDirectory();
    assertThat(folder)
        .isDirectoryNotContaining(path -> Files.isDirectory(path) && !path.equals(mine));
  }
}
