package dev.tactus.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.tactus.api.Player;
import java.util.*;
import org.junit.jupiter.api.Test;

/** Reading another build's state by field name. */
@SuppressWarnings("SameNameButDifferent") // Old and New stand for two builds of one game.
class MigrationTest extends SnapshotFixture {
  static final class Old {
    enum Mood {
      CALM,
      WILD
    }

    sealed interface Piece {}

    record King(int x) implements Piece {}

    static class Unit {
      int hp = 3;
    }

    static final class Archer extends Unit {}

    static final class Giant extends Unit {}

    static final class World {
      int gold = 500;
      String mood = "WILD";
      List<String> tags = Arrays.asList("b", "a");
      int[] path = {1, 2};
      Map<King, Piece> board = new HashMap<>(Map.of(new King(1), new King(2)));
      List<Unit> units = Collections.unmodifiableList(new ArrayList<>(List.of(new Archer())));
      Unit leader = units.get(0);
      EnumMap<Mood, Optional<King>> kings =
          new EnumMap<>(Map.of(Mood.CALM, Optional.of(new King(3))));
      Set<Mood> moods = EnumSet.of(Mood.WILD);
      Object salted = Set.of(1, 2, 3);
      King[] spare = {new King(4)};
      Player owner = new Player("ann");
      List<String> unused = new ArrayList<>();
    }
  }

  static final class New {
    enum Mood {
      WILD,
      CALM
    }

    sealed interface Piece {}

    record King(long x, List<String> titles) implements Piece {}

    static class Unit {
      double hp;
      int level = 1;
    }

    static final class Archer extends Unit {}

    static final class Realm {
      @JsonAlias("gold")
      long coins;

      Mood mood;
      SortedSet<String> tags;
      List<Long> path;
      Map<King, Piece> board;
      List<Unit> units;
      Unit leader;
      EnumMap<Mood, Optional<King>> kings;
      Set<Mood> moods;
      Object salted;
      King[] spare;
      Player owner;
      List<String> news = new ArrayList<>(List.of("hello"));
    }
  }

  record Box<T>(T value) {}

  record Count(int value) {}

  record Renamed(int total) {}

  @JsonIgnoreProperties("value")
  record Dropped() {}

  record Army(List<New.Unit> value) {}

  record Unique(Set<String> value) {}

  record Feeling(New.Mood value) {}

  private static <T> T migrate(Object state, Class<T> type) {
    return type.cast(snapshots().migrate(save(state), type, OWNER));
  }

  private static New.King king(long x) {
    return new New.King(x, List.of());
  }

  @Test
  void classesMayBeRenamedAndFieldsAddedOrWidened() {
    New.Realm realm = migrate(new Old.World(), New.Realm.class);
    assertThat(realm.coins).isEqualTo(500);
    assertThat(realm.mood).isEqualTo(New.Mood.WILD);
    assertThat(realm.tags).containsExactly("a", "b");
    assertThat(realm.path).containsExactly(1L, 2L);
    assertThat(realm.board).isInstanceOf(LinkedHashMap.class).isEqualTo(Map.of(king(1), king(2)));
    assertThat(realm.leader).isInstanceOf(New.Archer.class).isSameAs(realm.units.get(0));
    assertThat(List.of(realm.leader.hp, realm.leader.level)).isEqualTo(List.of(3.0, 1));
    assertThat(realm.kings).isEqualTo(Map.of(New.Mood.CALM, Optional.of(king(3))));
    assertThat(realm.moods).containsExactly(New.Mood.WILD);
    assertThat(realm.salted).isInstanceOf(LinkedHashSet.class).isEqualTo(Set.of(1, 2, 3));
    assertThat(realm.spare).containsExactly(king(4));
    assertThat(realm.owner).isEqualTo(new Player("ann"));
    assertThat(realm.news).containsExactly("hello");
  }

  @Test
  void aValueThatWouldChangeIsRefusedByItsField() {
    Map<Object, Class<?>> misfits =
        Map.of(
            new Box<>("many"), Count.class,
            new Box<>(1.5), Count.class,
            new Box<>(1L << 40), Count.class,
            new Box<>(null), Count.class,
            new Box<>(List.of(1)), Count.class,
            new Box<>(List.of("a", "a")), Unique.class,
            new Box<>(List.of(1, 2)), Unique.class,
            new Box<>("GONE"), Feeling.class,
            new Box<>(List.of(new Old.Giant())), Army.class);
    misfits.forEach(
        (state, type) ->
            assertThatThrownBy(() -> migrate(state, type), "%s", state)
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining(".value"));
  }

  @Test
  void aFieldIsDroppedOnlyIfItIsEmptyOrTheNewBuildSaysSo() {
    assertThatThrownBy(() -> migrate(new Count(5), Renamed.class))
        .hasMessageContaining("Renamed has no field value");
    assertThat(migrate(new Count(0), Renamed.class)).isEqualTo(new Renamed(0));
    assertThat(migrate(new Count(5), Dropped.class)).isEqualTo(new Dropped());
  }
}
