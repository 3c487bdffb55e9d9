package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes that a game's data takes, and whether each comes back as it was. */
@SuppressWarnings({
  "ArrayRecordComponent",
  "NonApiType",
  "JdkObsolete",
  "UnusedVariable"
}) // Games write all of these.
class ShapesTest {
  record Cell(int x, int y) {}

  record Name(String text) {}

  record Ranked(String name, int score) implements Comparable<Ranked> {
    @Override
    public int compareTo(Ranked other) {
      return Integer.compare(score, other.score);
    }
  }

  record Code(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  sealed interface Item {}

  record Sword(int damage) implements Item {}

  record Chest(List<Item> inside) implements Item {}

  sealed interface Potion extends Item {}

  record Red(int doses) implements Potion {}

  record Blue(int doses) implements Potion {}

  record Nothing() implements Item {}

  enum Coin implements Item {
    GOLD
  }

  sealed interface Result<T> {}

  record Won<T>(T prize) implements Result<T> {}

  record Lost<T>() implements Result<T> {}

  static sealed class Unit {
    int health = 1;
  }

  static final class Tank extends Unit {
    int armour = 2;
  }

  static class Animal {
    int legs = 4;
  }

  static final class Dog extends Animal {
    String name = "Rex";
  }

  static final class Unmakeable {
    final int size;

    Unmakeable(int width, int height) {
      size = width * height;
    }
  }

  record Bag(
      Item held,
      List<Item> items,
      Map<String, Item> slots,
      Set<Item> seen,
      Optional<Item> spare,
      Item[] belt) {}

  record Keys(
      Map<Cell, String> cells,
      Map<Name, Integer> names,
      Map<Item, Integer> counts,
      Map<List<Cell>, Integer> paths,
      Map<Player, Integer> players,
      Map<Code, Integer> codes,
      Map<Ranked, Integer> ranks) {}

  record Army(List<Unit> units, Result<Cell> result) {}

  record Zoo(List<Animal> animals) {}

  record Sorted(Map<String, Integer> map, TreeSet<String> set, Queue<Integer> queue) {}

  record Dice(Random random) {}

  record Slot(@JsonValue int number) {
    @JsonCreator
    Slot {}
  }

  record Slots(Map<Slot, String> items) {}

  record Loose(Object any) {}

  record Odd(
      double nan,
      long big,
      String half,
      ZonedDateTime zoned,
      OffsetDateTime offset,
      BigDecimal price,
      byte[] bytes) {}

  record Hashed(
      Map<String, Integer> map,
      HashMap<String, Integer> hash,
      Set<String> set,
      HashSet<String> hashSet,
      Hashtable<String, Integer> table,
      IdentityHashMap<String, Integer> identity) {}

  private final Values values = new Values();

  private <T> T read(String json, Class<T> type) {
    return values.dataType(type).read(new Json(json.replace('\'', '"').getBytes(UTF_8)));
  }

  static Stream<Object> shapes() {
    List<Item> items =
        List.of(
            new Sword(3),
            new Red(1),
            new Blue(1),
            new Nothing(),
            Coin.GOLD,
            new Chest(List.of(new Chest(List.of(new Red(2))))));
    return Stream.of(
        new Bag(
            new Blue(2),
            items,
            Map.of("hand", new Red(1), "purse", Coin.GOLD),
            Set.copyOf(items),
            Optional.of(new Nothing()),
            items.toArray(Item[]::new)),
        new Keys(
            Map.of(new Cell(1, 2), "a", new Cell(2, 1), "b"),
            Map.of(new Name("{ann"), 1),
            Map.of(new Red(1), 1, new Blue(1), 2, Coin.GOLD, 3),
            Map.of(List.of(new Cell(0, 0)), 1),
            Map.of(new Player("{p"), 1),
            Map.of(new Code("{c"), 1),
            Map.of(new Ranked("ann", 1), 1, new Ranked("bob", 1), 2)),
        new Army(List.of(new Unit(), new Tank()), new Won<>(new Cell(1, 1))),
        new Sorted(
            Map.of("b", 1, "a", 2),
            new TreeSet<>(Set.of("b", "a")),
            new ArrayDeque<>(List.of(2, 1))),
        new Odd(
            Double.NaN,
            Long.MAX_VALUE,
            "Ann \ud83d",
            ZonedDateTime.parse("2020-01-01T10:00+01:00[Europe/Paris]"),
            OffsetDateTime.parse("2020-01-01T10:00+05:30"),
            new BigDecimal("1.10"),
            new byte[] {1, 2}),
        new Slots(Map.of(new Slot(1), "axe")),
        new Loose(Map.of("list", List.of(1, 2.5, "three", true))));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void aShapeComesBackAsItWas(Object value) {
    Json json = values.encodeExactly(value, value.getClass());

    assertThat((Object) values.dataType(value.getClass()).read(json))
        .usingRecursiveComparison()
        .withEqualsForType(Objects::equals, Double.class)
        .withEqualsForType((one, other) -> one.equals(other), Item.class)
        .isEqualTo(value);
  }

  @Test
  void aSealedValueNamesItsClassAndAKeyIsItsOwnJson() {
    assertThat(values.encode(List.of(new Sword(3), Map.of(new Cell(1, 2), 0))))
        .hasToString("[{\"@type\":\"Sword\",\"damage\":3},{\"{\\\"x\\\":1,\\\"y\\\":2}\":0}]");
  }

  @Test
  void theTagIsNoUnknownFieldOfAnAsset() throws IOException {
    DataType<Item> items = values.dataType(Item.class);

    items.check("{\"@type\":\"Sword\",\"damage\":3}".getBytes(UTF_8));
    assertThatThrownBy(
            () -> items.check("{\"@type\":\"Sword\",\"damage\":3,\"damge\":3}".getBytes(UTF_8)))
        .hasMessageContaining("damge");
  }

  @Test
  void whatWasStoredWithoutATagIsKnownByItsFields() {
    assertThat(read("[{'damage':3}, {}, 'GOLD', {'inside':[{'damage':1}]}]", Item[].class))
        .containsExactly(new Sword(3), new Nothing(), Coin.GOLD, new Chest(List.of(new Sword(1))));
    assertThat(read("{'doses':3}", Red.class)).isEqualTo(new Red(3));
    assertThat(read("{'health':3,'since':0}", Unit.class).health).isEqualTo(3);
    assertThat(read("{'names':{'ann':1}}", Keys.class).names()).containsOnlyKeys(new Name("ann"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'doses':3}", "{'@type':'Thread'}", "'SILVER'", "7"})
  void aValueOfNoOneClassIsRefusedWithTheChoices(String held) {
    assertThatThrownBy(() -> read("{'held':" + held + "}", Bag.class))
        .isInstanceOf(TactusException.class)
        .hasMessageStartingWith("data.held needs \"@type\" to be one of [")
        .hasMessageContaining("Sword");
  }

  static Stream<Arguments> changedShapes() {
    TreeMap<String, Integer> reversed = new TreeMap<>(Comparator.reverseOrder());
    Map<String, Integer> nullKey = new HashMap<>();
    nullKey.put(null, 1);
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    return Stream.of(
        arguments(new Zoo(List.of(new Animal(), new Dog())), "Zoo.animals[1] is a Dog"),
        arguments(List.of(new Animal(), new Dog()), "value[1] is of another class"),
        arguments(Map.of("zoo", new Zoo(List.of(new Dog()))), "value.zoo.animals[0] is a Dog"),
        arguments(new Sorted(reversed, null, null), "Sorted.map would lose its comparator"),
        arguments(reversed, "value would lose its comparator"),
        arguments(
            new Sorted(null, new TreeSet<>(String.CASE_INSENSITIVE_ORDER), null),
            "Sorted.set would lose"),
        arguments(new Sorted(null, null, new PriorityQueue<>()), "Sorted.queue is a PriorityQueue"),
        arguments(new Loose(new Cell(1, 2)), "Loose.any is a Cell"),
        arguments(new Loose(Double.NaN), "Loose.any is a Double"),
        arguments(new Loose(Map.of(1, 2)), "Loose.any.1 is a Integer"),
        arguments(new Dice(new Random(1)), "Dice.random isn't plain data"),
        arguments(new Unmakeable(1, 2), "Unmakeable can't be read back"),
        arguments(new Sorted(nullKey, null, null), "Sorted.map: has a null key"),
        arguments(
            new Sorted(Map.of("\ud83d", 1), null, null), "has a key with half of a surrogate"),
        arguments(Map.of(1, "a", "1", "b"), "value: has keys that are equal as JSON"),
        arguments(new Loose(cycle), "...: makes a cycle"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("changedShapes")
  void aShapeThatWouldChangeIsRefusedByItsField(Object value, String message) {
    assertThatThrownBy(() -> values.encodeExactly(value, value.getClass()))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aLinkedCollectionKeepsItsOrderAndAHashedOneIsSorted() {
    Set<String> linked = new LinkedHashSet<>(List.of("z", "a", "q"));
    assertThat(
            values
                .encode(
                    List.of(
                        linked,
                        Collections.unmodifiableSet(linked),
                        new HashSet<>(linked),
                        Set.copyOf(linked)))
                .toString()
                .replace("\"", ""))
        .isEqualTo("[[z,a,q],[z,a,q],[a,q,z],[a,q,z]]");
    assertThat(values.encodeCanonically(linked)).hasToString("[\"a\",\"q\",\"z\"]");
  }

  @Test
  void everyMapAndSetIsReadInTheOrderOfItsJson() {
    Hashed read =
        read(
            "{'map':M,'hash':M,'set':S,'hashSet':S,'table':M,'identity':M}"
                .replace(":M", ":{'z':1,'a':2,'q':3}")
                .replace(":S", ":['z','a','q']"),
            Hashed.class);

    assertThat(
            List.of(
                read.map().keySet(),
                read.hash().keySet(),
                read.set(),
                read.hashSet(),
                read.table().keySet(),
                read.identity().keySet()))
        .allSatisfy(keys -> assertThat(keys).hasToString("[z, a, q]"));
    assertThat(values.encodeExactly(read, Hashed.class).toString())
        .doesNotContain("{\"a\"", "[\"a\"");
  }

  record Whole(
      int small, Long large, short[] list, OptionalInt maybe, BigInteger huge, Item item) {}

  @Test
  void aWholeNumberMayHaveAPointOrAnExponent() {
    assertThat(
            read(
                "{'small':50.0,'large':5e1,'list':[1.0,2],'maybe':-0.0,'huge':500e-1,'item':{'damage':5.0}}",
                Whole.class))
        .usingRecursiveComparison()
        .isEqualTo(
            new Whole(
                50,
                50L,
                new short[] {1, 2},
                OptionalInt.of(0),
                BigInteger.valueOf(50),
                new Sword(5)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'small':50.5",
        "'small':50.00000000000000000001",
        "'small':3e9",
        "'small':1e-999999999",
        "'large':9007199254740992.0",
        "'huge':1e999999999",
        "'list':[1,2.5]",
        "'maybe':0.5",
        "'item':{'damage':5.5}"
      })
  void butNoFractionAndNoneThatMayHaveBeenRounded(String field) {
    assertThatThrownBy(() -> read("{" + field + "}", Whole.class))
        .isInstanceOf(TactusException.class)
        .hasMessageStartingWith("data." + field.split("'", -1)[1]);
  }

  private static Object nested(int depth, Function<Object, Object> around) {
    Object value = 0;
    for (int i = 0; i < depth; i++) {
      value = around.apply(value);
    }
    return value;
  }

  @Test
  void nestingHasALimit() {
    assertThat(values.encode(nested(512, List::of)).json()).hasSize(1025);
    assertThatThrownBy(() -> values.encode(nested(513, List::of))).hasMessageContaining("512 deep");
  }

  @Test
  void deepSetsAndTreesAreCutWhenShown() {
    Object sets =
        nested(
            2000,
            inner -> {
              Set<Object> set = Collections.newSetFromMap(new IdentityHashMap<>());
              Collections.addAll(set, inner, 1);
              return set;
            });
    ObjectNode tree = JsonNodeFactory.instance.objectNode();
    tree.putArray("loop").add(tree).add(1);

    assertThat(values.show(sets).toString()).startsWith("[1,[1,").contains("null");
    assertThat(values.show(tree)).hasToString("{\"loop\":[null,1]}");
  }

  @Test
  void format1MapsAsItDid() {
    Values old = values.in(RecordFormat.V1);

    assertThat(old.encodeExactly(new Chest(List.of(new Sword(1))), Chest.class))
        .hasToString("{\"inside\":[{\"damage\":1}]}");
    assertThat(old.encodeExactly(new LinkedHashSet<>(List.of(2, 1)), Set.class))
        .hasToString("[1,2]");
    assertThatThrownBy(() -> old.show(Map.of(new Cell(1, 2), 0)))
        .hasMessageContaining("not plain data");
    assertThatThrownBy(() -> old.dataType(Integer.class).read(RawData.ofJson("50.0")))
        .isInstanceOf(TactusException.class);
    assertThat(old.dataType(Hashed.class).read(RawData.ofJson("{\"hash\":{}}")).hash())
        .isExactlyInstanceOf(HashMap.class);
  }
}
