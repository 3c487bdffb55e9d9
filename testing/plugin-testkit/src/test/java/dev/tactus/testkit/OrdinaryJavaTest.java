package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.habits.Habits;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The JDK's collections, clocks and sources of chance are deterministic in a room. */
class OrdinaryJavaTest {
  private final TestNode node =
      TestNode.builder().plugin("habits", Habits.class).verifyMatches().start();
  private final TestClient ann = node.login("ann");
  private final TestRoom room = ann.create("habits", null, null);

  @AfterEach
  void verifyMatches() {
    node.close();
  }

  @Test
  void collectionsKeepTheOrderThatTheyWereGiven() {
    for (String habit : Habits.orders().keySet()) {
      assertThat(play(habit)).as(habit).isEqualTo(Habits.WORDS.toString());
    }
  }

  @Test
  void clocksGiveTheMatchsTime() {
    for (String habit : Habits.clocks().keySet()) {
      node.advance(Duration.ofSeconds(1));
      assertThat(play(habit)).as(habit).isEqualTo("" + node.now().toEpochMilli());
    }
  }

  @Test
  void aServiceHasTheRealClocksAndChance() {
    for (String habit : Habits.clocks().keySet()) {
      long before =
          habit.equals("nanoTime") ? System.nanoTime() / 1_000_000 : System.currentTimeMillis();
      long given = Long.parseLong(ann.request(7, 1, habit, String.class));
      long after =
          habit.equals("nanoTime") ? System.nanoTime() / 1_000_000 : System.currentTimeMillis();
      assertThat(given).as(habit).isBetween(before, after);
    }
    for (String habit : Habits.chances().keySet()) {
      assertThat(ann.request(7, 1, habit, String.class))
          .as(habit)
          .isNotEqualTo(ann.request(7, 1, habit, String.class));
    }
  }

  @Test
  void chanceIsDrawnAgainAfterACrashWhateverOtherRoomsDrew() {
    TestRoom other = node.login("bob").create("habits", null, null);
    for (String habit : Habits.chances().keySet()) {
      assertThat(List.of(other.request(1, habit, String.class), play(habit), play(habit)))
          .as(habit)
          .doesNotHaveDuplicates();
    }
    String before = room.request(2, null, String.class);
    node.crash();
    assertThat(node.login("ann").room(room.id()).request(2, null, String.class)).isEqualTo(before);
  }

  @Test
  void aKeyedHandlerThatRunsAgainNamesThePrizeThatItPaid() {
    Set<String> prizes = new HashSet<>();
    boolean wasAnswered = false;
    for (int steps = 0; !wasAnswered; steps++) {
      String habit =
          List.of("Math.random", "new Random", "ThreadLocalRandom", "shuffle").get(steps % 4);
      TestClient buyer = node.login("buyer " + steps);
      node.settle();
      int first = buyer.send(7, 2, null, "k", habit);
      IntStream.range(0, steps).forEach(step -> node.step());
      node.crash();
      wasAnswered = buyer.isAnswered(first);

      buyer = node.login("buyer " + steps);
      String named = buyer.await(buyer.send(7, 2, null, "k", habit)).data(String.class);
      assertThat(buyer.request(7, 3, null, String.class))
          .as("after %d steps", steps)
          .isEqualTo(named);
      assertThat(prizes.add(named)).isTrue();
    }
  }

  @Test
  void aGeneratorThatARoomSeedsKeepsToItsSeed() {
    assertThat(play("a seed")).isEqualTo("" + new Random(42).nextLong());
  }

  @Test
  void anEnumHashesAsItsName() {
    int name = "AMMO".hashCode();
    assertThat(play("hashes"))
        .isEqualTo(List.of(name, Objects.hash("AMMO", 1), 31 * name, 31 + name).toString());
  }

  @Test
  void mathIsStrict() {
    assertThat(play("powers")).isEqualTo("true");
  }

  @Test
  void aMatchKeepsTheLocaleAndZoneThatItBeganWith() {
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    String before = play("formats");
    try {
      Locale.setDefault(Locale.forLanguageTag("tr-TR"));
      TimeZone.setDefault(TimeZone.getTimeZone("Europe/Istanbul"));
      assertThat(play("formats")).isEqualTo(before);
      assertThat(node.login("bob").create("habits", null, null).request(1, "formats", String.class))
          .isEqualTo("[1,5, 1,5, 1,5, 1,5, İ, Europe/Istanbul]")
          .isNotEqualTo(before);
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  @Test
  void anObjectWithNoFieldsIsMendedAsItsClassIs() {
    node.reload("habits", new Habits());
    assertThat(node.login("bob").create("habits", null, null).request(1, "HashSet", String.class))
        .isEqualTo(Habits.WORDS.toString());
  }

  private String play(String habit) {
    return room.request(1, habit, String.class);
  }
}
