package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial, followed in an unpacked package, and its game played on real nodes. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TutorialTest {
  private static final String ROOM = "pop/src/main/java/com/example/pop/PopRoom.java";

  private static AuthorShell shell;
  private static String printed;

  @BeforeAll
  static void followTheTutorial(@TempDir Path temporary) throws IOException {
    Path home = Files.createDirectory(temporary.resolve("my games"));
    shell = new AuthorShell(home);
    shell.run("tar -xzf \"$CHECKOUT\"/dist/target/tactus-*.tar.gz --strip-components=1");
    Files.writeString(home.resolve("conf/server.yaml"), AuthorShell.FREE_PORT);
    printed = Tutorial.follow(shell);
  }

  @AfterAll
  static void stop() {
    shell.close();
  }

  @Test
  @Order(1)
  void devServesTheSavedChangesAndTheLibrary() throws IOException {
    playsAsTheTutorialLeftIt();
  }

  @Test
  @Order(2)
  void aCompileErrorIsShownAndTheOldBuildGoesOnUntilItIsFixed() throws IOException {
    String good = shell.read(ROOM);

    String errors = shell.save(ROOM, good.replace("WIN = 3", "WIN = two"), "last good one goes on");

    assertThat(errors).containsPattern("PopRoom.java:\\d+: error").contains("WIN = two");
    assertThat(pop().play().points()).isEqualTo(3);

    shell.save(ROOM, good.replace("WIN = 3", "WIN = 2"), "now serves");

    assertThat(pop().play().points()).isEqualTo(2);
  }

  @Test
  @Order(3)
  void mavenHasTestedAJarThatPlaysWhenDroppedIn() throws IOException {
    assertThat(printed).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");

    shell.serve("./tactus run");

    playsAsTheTutorialLeftIt();
  }

  private static void playsAsTheTutorialLeftIt() throws IOException {
    Pop.Match match = pop().play();
    assertThat(match.points()).isEqualTo(3);
    assertThat(match.refusal()).matches("Missed, \\d+ seconds? into the match.");
    pop().checkPage("/pop/");
  }

  private static Pop pop() throws IOException {
    return new Pop(shell.webPort(), "pop");
  }
}
