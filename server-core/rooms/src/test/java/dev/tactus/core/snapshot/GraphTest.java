package dev.tactus.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The game's own classes, and the references between their objects. */
class GraphTest extends SnapshotFixture {
  static class Unit {
    final String name;
    int hp;
    Object link;
    transient Object cache;

    Unit(String name, int hp) {
      this.name = name;
      this.hp = hp;
    }

    final class Shadow {
      Unit owner() {
        return Unit.this;
      }
    }
  }

  static final class Archer extends Unit {
    @SuppressWarnings("HidingField")
    final int hp = Integer.parseInt("7");

    Archer() {
      super("archer", 3);
    }
  }

  /** Its hash needs its fields, one of which is a collection. */
  static final class Friend {
    final List<String> names = new ArrayList<>();
    final Set<Friend> friends = new HashSet<>();

    Friend(String name) {
      names.add(name);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Friend friend && friend.names.equals(names);
    }

    @Override
    public int hashCode() {
      return names.get(0).hashCode();
    }
  }

  record Team(String name, List<Unit> units) {
    Team {
      Objects.requireNonNull(units.get(0).name);
      units = Collections.unmodifiableList(new ArrayList<>(units));
    }
  }

  record Pair(Object left, Object right) {}

  record Doubled(int value) {
    Doubled {
      value *= 2;
    }
  }

  record Hand(List<String> cards) {
    Hand {
      cards = new ArrayList<>(cards);
    }
  }

  enum Move {
    JUMP {
      @Override
      int height() {
        return 2;
      }
    };

    abstract int height();
  }

  static final class Weapon {
    static final Weapon SWORD = new Weapon(5);
    static final List<Weapon> SHOP = List.of(new Weapon(1), new Weapon(2));

    final int damage;

    Weapon(int damage) {
      this.damage = damage;
    }
  }

  @SuppressWarnings("serial")
  static final class Recent extends LinkedHashMap<String, Integer> {
    final int most;
    int puts;

    Recent(int most, boolean byAccess) {
      super(4, 0.75f, byAccess);
      this.most = most;
    }

    @Override
    public Integer put(String key, Integer value) {
      puts++;
      return super.put(key, value + 1);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
      return size() > most;
    }
  }

  @Test
  void runtimeClassesAndSharedReferencesComeBack() {
    Archer archer = new Archer();
    int[] board = {1, 2};
    archer.cache = board;
    List<Object> back = copy(List.of(archer, archer.new Shadow(), board, Move.JUMP));
    Archer restored = (Archer) back.get(0);
    assertThat(List.of(restored.hp, ((Unit) restored).hp)).containsExactly(7, 3);
    assertThat(((Unit.Shadow) back.get(1)).owner()).isSameAs(restored);
    assertThat(restored.cache).isSameAs(back.get(2)).isEqualTo(board);
    assertThat(back.get(3)).isSameAs(Move.JUMP);
  }

  @Test
  void aCycleThroughTheKeysOfHashSetsComesBack() {
    Friend ann = new Friend("ann");
    Friend bob = new Friend("bob");
    ann.friends.addAll(List.of(ann, bob));
    bob.friends.add(ann);
    Friend back = copy(ann);
    assertThat(back.friends.containsAll(List.of(ann, bob))).isTrue();
    assertThat(back.friends).allMatch(friend -> friend.friends.contains(ann));
  }

  @Test
  void aCycleThroughARecordThatCopiesItsListComesBack() {
    Unit unit = new Unit("ann", 1);
    Team team = new Team("red", List.of(unit));
    unit.link = team;
    Team back = copy(team);
    assertThat(back.units().get(0).link).isSameAs(back);
    Unit member = copy(unit);
    assertThat(((Team) member.link).units()).containsExactly(member);
  }

  @Test
  void aLongChainNeedsNoDeepStack() {
    Unit first = new Unit("first", 0);
    Object chain = first;
    for (int i = 0; i < 50_000; i++) {
      Unit unit = new Unit("unit", i);
      unit.link = new Pair(new Pair(chain, null), i);
      chain = unit;
    }
    first.link = chain;
    Unit back = copy(first);
    int length = 0;
    for (Unit at = (Unit) back.link; at != back; length++) {
      at = (Unit) ((Pair) ((Pair) at.link).left()).left();
    }
    assertThat(length).isEqualTo(50_000);
  }

  @Test
  void aRecordThatWouldComeBackChangedIsRefused() {
    assertThatThrownBy(() -> copy(new Pair(new Doubled(1), null)))
        .hasMessage("Pair.left: the record's constructor doesn't keep value as it is");
    Hand hand = new Hand(List.of("ace"));
    assertThat(copy(hand)).isEqualTo(hand);
    assertThatThrownBy(() -> copy(new Pair(hand, hand.cards()))).hasMessageContaining("keep cards");
  }

  @Test
  void aHeapAndATreeKeepTheirOrderThoughTheirElementsHaveChanged() {
    Comparator<Unit> byHp = (Comparator<Unit> & Serializable) (a, b) -> a.hp - b.hp;
    List<Unit> units = IntStream.range(0, 20).mapToObj(i -> new Unit("u" + i, i * 7 % 20)).toList();
    PriorityQueue<Unit> heap = new PriorityQueue<>(byHp.reversed().thenComparing(byHp));
    TreeSet<Unit> tree = new TreeSet<>(byHp);
    heap.addAll(units);
    tree.addAll(units);
    units.forEach(unit -> unit.hp %= 3);
    units.get(0).link = heap;
    Pair back = copy(new Pair(heap, tree));
    assertThat(namesOf(back.right())).isEqualTo(namesOf(tree));
    while (!heap.isEmpty()) {
      assertThat(((Unit) ((PriorityQueue<?>) back.left()).remove()).name)
          .isEqualTo(heap.remove().name);
    }
  }

  private static List<String> namesOf(Object units) {
    return ((Collection<?>) units).stream().map(unit -> ((Unit) unit).name).toList();
  }

  @Test
  void aLambdaKeepsWhatItHasCapturedAndCanBeSavedAgain() {
    Unit unit = new Unit("ann", 4);
    int bonus = unit.hp / 2;
    unit.link = (IntSupplier & Serializable) () -> unit.hp + bonus;
    Unit back = copy(copy(unit));
    back.hp = 10;
    assertThat(((IntSupplier) back.link).getAsInt()).isEqualTo(12);
  }

  @Test
  void aSubclassOfAMapKeepsItsFieldsAndItsOverridesDoNotRunAgain() {
    for (boolean byAccess : new boolean[] {true, false}) {
      Recent recent = new Recent(2, byAccess);
      assertThat(copy(recent).most).isEqualTo(2);
      recent.put("a", 1);
      recent.put("b", 2);
      Recent back = copy(recent);
      assertThat(back.puts).isEqualTo(2);
      assertThat(back.get("a")).isEqualTo(2);
      back.put("c", 3);
      assertThat(back.keySet()).containsExactly(byAccess ? "a" : "b", "c");
    }
  }

  @Test
  void wrappersAndViewsStillShowTheirCollection() {
    Map<String, Integer> scores = new HashMap<>(Map.of("ann", 1));
    List<Object> back =
        copy(
            List.of(
                Collections.unmodifiableSet(scores.keySet()),
                scores.values(),
                Collections.synchronizedMap(scores)));
    ((Map<?, ?>) back.get(2)).clear();
    assertThat((Set<?>) back.get(0)).isEmpty();
    assertThat((Collection<?>) back.get(1)).isEmpty();
    assertThat(scores).isNotEmpty();
  }

  @Test
  void aConstantComesBackAsItself() {
    List<Weapon> back = copy(List.of(Weapon.SWORD, Weapon.SHOP.get(1), new Weapon(5)));
    assertThat(back.get(0)).isSameAs(Weapon.SWORD);
    assertThat(back.get(1)).isSameAs(Weapon.SHOP.get(1));
    assertThat(back.get(2)).isNotSameAs(Weapon.SWORD);
  }

  @Test
  void whatCannotBeSavedIsNamedUnlessItsFieldIsTransient() {
    Unit unit = new Unit("ann", 1);
    unit.cache = List.of(Thread.currentThread());
    assertThat(copy(unit).cache).isNull();
    unit.link = Thread.currentThread();
    assertThatThrownBy(() -> save(new Team("red", List.of(unit))))
        .hasMessage("Team.units[].link: a java.lang.Thread can't be saved");
  }
}
