package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.sharing.Sharing;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What can't be mended is refused the first time, by name, and what does no harm goes on working.
 */
class SharedStateTest {
  private static final List<String> CHANGING_FIELDS =
      List.of(
          "nextId",
          "IDS",
          "bonus",
          "isOdd",
          "host",
          "dice",
          "matches",
          "shots",
          "instance",
          "OWN_IDS",
          "tickets",
          "COUNTS",
          "DECK",
          "HAND",
          "WINS",
          "TEAMS",
          "PILE",
          "UNITS",
          "GRID",
          "FIELD_IDS",
          "PRICE",
          "OWNER",
          "order",
          "CARDS",
          "ARMY");
  private static final List<String> CALLS =
      List.of(
          "Thread.start",
          "supplyAsync",
          "Files.exists",
          "getenv",
          "hashCode",
          "identityHashCode",
          "config");
  private static final List<String> HARMLESS =
      List.of(
          "a table",
          "a setting",
          "a constant object",
          "a copy",
          "a lazy list",
          "a list filled once",
          "a bounded cache",
          "a deep copy",
          "a copy that is sorted",
          "an index from a table",
          "a placeholder",
          "a lazy table",
          "computeIfAbsent",
          "a cache",
          "a cache in an array",
          "a library's cache",
          "a buffer",
          "meters");

  private final TestNode node =
      TestNode.builder().plugin("sharing", Sharing.class).verifyMatches().start();
  private final TestClient ann = node.login("ann");
  private final TestRoom room = ann.create("sharing", null, null);

  @AfterEach
  void verifyMatches() {
    node.close();
  }

  @Test
  void aSharedFieldThatChangesIsNamedWithBothLines() {
    for (String field : CHANGING_FIELDS) {
      assertThat(refusalOf(field))
          .containsPattern(
              "Sharing.java:\\d+ reads com.example.sharing.Sharing[.\\w]*\\."
                  + field
                  + " in a room.* Sharing.java:\\d+ changes it");
    }
  }

  @Test
  void soIsOneInAnotherPackageOfTheGames() {
    assertThat(refusalOf("last")).contains("Serials.java:", "util.Serials.last");
  }

  @Test
  void soIsOneThatAnInitialiserFillsFromAClockOrByChance() {
    for (String field : List.of("STARTED", "SHUFFLED")) {
      assertThat(refusalOf(field)).contains("Sharing." + field, "from a clock or by chance");
    }
  }

  @Test
  void soIsWhatARoomsFactoryCapturesOrItsConstructorKeeps() {
    Map.of(
            "numbered",
            "AtomicInteger that it has captured",
            "counted",
            "int[] that it has captured",
            "laddered",
            "Map that it has captured",
            "dealt",
            "Sharing.STOCK")
        .forEach(
            (kind, named) ->
                assertThat(ann.request(1002, 2, Map.of("kind", kind)).message())
                    .as(kind)
                    .contains("Sharing.java:", named));
    assertThat(ann.create("metered", null, null).request(1, null, Integer.class)).isEqualTo(8);
  }

  @Test
  void soAreThreadsFilesAndTheMachine() {
    for (String call : CALLS) {
      assertThat(refusalOf(call))
          .containsPattern("Sharing.java:\\d+ calls [.\\w]*" + call + " in a room");
    }
  }

  @Test
  void aLoopThatWaitsForTheClockIsEnded() {
    assertThat(refusalOf("a time budget")).contains("read the clock 250000 times");
    assertThat(refusalOf("a time budget")).contains("Limit the work by a count");
  }

  @Test
  void aServiceIsRefusedNothing() {
    for (String what :
        List.of("nextId", "IDS", "bonus", "STARTED", "Thread.start", "Files.exists", "hashCode")) {
      assertThat(ann.request(7, 1, what).code()).as(what).isEqualTo(200);
    }
  }

  @Test
  void tablesCachesAndMetersWork() {
    for (String what : HARMLESS) {
      assertThat(room.request(1, what, String.class)).as(what).isEqualTo("8");
    }
    assertThat(ann.request(7, 2, null, String.class)).isEqualTo("[1, 6, 1, {meters=1}]");
  }

  @Test
  void aMatchThatWasRefusedSomethingSurvivesACrash() {
    CHANGING_FIELDS.forEach(this::refusalOf);
    HARMLESS.forEach(what -> room.request(1, what, String.class));
    node.crash();
    assertThat(node.login("ann").room(room.id()).request(1, "a table", String.class))
        .isEqualTo("8");
  }

  private String refusalOf(String what) {
    Reply reply = room.request(1, what);
    assertThat(reply.code()).as(what).isEqualTo(500);
    return reply.message();
  }
}
