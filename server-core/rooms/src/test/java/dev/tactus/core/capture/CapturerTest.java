package dev.tactus.core.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tactus.api.Player;
import dev.tactus.api.Precision;
import dev.tactus.core.journal.Step;
import dev.tactus.core.value.BadValueException;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A capture is the value that the JSON writer would print, whichever way it is made. */
@SuppressWarnings({"UnusedVariable", "ArrayRecordComponent"}) // Fields are read by reflection.
class CapturerTest {
  enum Suit {
    SPADES,
    CLUBS {}
  }

  enum Renamed {
    @JsonProperty("low")
    LOW
  }

  @SuppressWarnings("ImmutableEnumChecker")
  enum Counter {
    ONLY;

    @JsonValue int count;
  }

  sealed interface Item {}

  record Sword(int damage) implements Item {}

  record Cell(int x, int y) {}

  record Box(Object inside) {}

  record Primitives(byte a, short b, int c, long d, float e, double f, boolean g, char h) {}

  @JsonPropertyOrder({"b", "first"})
  record Named(@JsonProperty("first") int a, int b, @JsonIgnore int secret) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Sparse(String a, String b) {}

  record Formatted(@JsonFormat(shape = JsonFormat.Shape.STRING) long id, @JsonUnwrapped Cell at) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  interface Animal {}

  record Cat(int lives) implements Animal {}

  record Zoo(List<Animal> typed, List<Object> untyped) {}

  static class Base {
    private int inherited = 1;
    transient int skipped = 2;
  }

  static final class Mutable extends Base {
    Object next;
  }

  record Vector(double x, float y) {}

  @Precision(0.1)
  record Ship(long id, double speed, @Precision(0.25) Vector at, double[] trail, Exact exact) {}

  record Exact(@Precision(0.001) double value) {}

  record Wrapped(@JsonUnwrapped(prefix = "p") Exact exact, @Precision(5) Sparse custom) {}

  record Inherits(@Precision(0.5) Object inside) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Custom(double value) {}

  record OddSteps(
      @Precision(0.01f) double a, @Precision(1.0 / 1024) double b, @Precision(1e-20) double c) {}

  record Impossible(@Precision(0) double value) {}

  private final Values values = new Values();
  private final Capturer capturer = new Capturer(values);

  private String json(Object view) {
    return capturer.capture(view).toJson().toString();
  }

  private void assertAsShown(Object view) {
    Json shown = values.show(view);
    assertThat(json(view)).isEqualTo(shown.toString());
    assertThat(capturer.capture(view)).as("%s", shown).isEqualTo(Capture.parse(shown));
    assertThat(capturer.capture(view).hash()).isEqualTo(Capture.parse(shown).hash());
  }

  private static Stream<Object> samples() {
    Map<Integer, String> descending = new TreeMap<>(Comparator.reverseOrder());
    descending.putAll(Map.of(1, "a", 20, "b", 3, "c"));
    Map<Object, Object> mixedKeys = new HashMap<>(Map.of("a", 1, 2, 3));
    mixedKeys.put(null, 4);
    return Stream.of(
        null,
        "名 \"😀\"",
        "half \uD83D",
        new Primitives((byte) -1, (short) 2, 3, Long.MIN_VALUE, 0.1f, -0.0, true, 'x'),
        List.of(1L << 53, (1L << 53) - 1, -(1L << 53), 1e300, 3.0, Float.MIN_VALUE, 1e10f),
        List.of(Double.NaN, Float.NEGATIVE_INFINITY, new Vector(Double.POSITIVE_INFINITY, 1)),
        List.of(new BigDecimal("1.50"), new BigDecimal("2.5"), BigInteger.TEN.pow(30)),
        List.of(Suit.SPADES, Suit.CLUBS, Renamed.LOW, new Player("ann"), new Sword(3)),
        List.of(Instant.EPOCH, Duration.ofSeconds(1), new UUID(1, 2), new AtomicInteger(4)),
        List.of(Optional.empty(), Optional.of(new Cell(1, 2)), OptionalInt.of(1), Map.entry(1, 2)),
        List.of(new int[][] {{1}, {}}, new byte[] {1}, new char[] {'a'}, new float[] {0.1f}),
        List.of(new long[] {Long.MAX_VALUE}, new boolean[] {true}, new String[] {null}),
        List.of(Set.of(10, 9, 100), Set.of(new Cell(2, 1), new Cell(10, 1)), Set.of("😀", "名")),
        List.of(
            new TreeSet<>(List.of(10, 9)), EnumSet.allOf(Suit.class), new ArrayDeque<>(List.of(2))),
        List.of(Map.of(10, 1, 9, 2, -1, 3), Map.of("10", 1, "9", 2), Map.of("01", 1, "-0", 2)),
        List.of(Map.of(Long.MAX_VALUE, 1, 2L, 2), descending, Map.of(), mixedKeys),
        List.of(Map.of(new Player("b"), 1, new Player("a"), 2), Map.of(new Cell(1, 2), 3)),
        List.of(new EnumMap<>(Map.of(Suit.SPADES, 1, Suit.CLUBS, 2)), Map.of(Renamed.LOW, 1)),
        Map.of("\uD83D", 1, "\uD83E", 2),
        List.of(new Named(1, 2, 3), new Sparse("a", null), new Formatted(1, new Cell(2, 3))),
        new Zoo(List.of(new Cat(9)), List.of(new Cat(8))),
        new Mutable(),
        new Object(),
        Step.newBuilder().setTick(3).build(),
        JsonNodeFactory.instance.objectNode().put("b", 1.5f).put("a", new byte[1]).putNull("10"),
        JsonNodeFactory.instance.arrayNode().add(BigInteger.TEN.pow(20)).addPOJO(new Cell(1, 2)),
        new Ship(7, 1.26, new Vector(1.3, 2.9f), new double[] {-0.04}, new Exact(0.12345)),
        new Wrapped(new Exact(0.12345), null),
        new Inherits(List.of(new Custom(1.3), 2.4f, Set.of(0.9, 3.1))));
  }

  @Test
  void eachKindOfValueIsCapturedAsItWouldBePrinted() {
    samples().forEach(this::assertAsShown);
    samples().map(Box::new).forEach(this::assertAsShown);
  }

  @Test
  void aFloatIsTheNumberThatItPrintsAs() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      assertAsShown(new Vector(random.nextGaussian(), Float.intBitsToFloat(random.nextInt())));
    }
  }

  @Test
  void aCycleOrTooMuchNestingIsCutAsInJson() {
    Mutable loop = new Mutable();
    loop.next = List.of(loop);
    assertAsShown(loop);

    // Each step's view is a little deeper than the last, whose capture is known already.
    Object deep = 1;
    for (int depth = 0; depth < 600; depth++) {
      deep = new Box(deep);
      capturer.onStepBegins();
      assertThat(json(deep)).isEqualTo(values.show(deep).toString());
    }
  }

  @Test
  void whatIsNotDataIsRefusedWithItsPath() {
    assertThatThrownBy(() -> capturer.capture(new Box(List.of(new Impossible(1)))))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining("Impossible.value: a precision is above 0");
  }

  @Test
  void aPrecisionRoundsWhatClientsAreSentAndNothingElse() {
    Ship ship = new Ship(7, 1.26, new Vector(1.3, 2.9f), new double[] {-0.04}, new Exact(0.12345));

    String rounded =
        "{'id':7,'speed':1.3,'at':{'x':1.25,'y':3.0},'trail':[0.0],'exact':{'value':0.123}}";
    assertThat(json(ship)).isEqualTo(rounded.replace('\'', '"'));
    assertThat(values.forClients(ship)).hasToString(json(ship));
    assertThat(values.encode(ship).toString()).contains("1.26", "2.9", "0.12345");
    assertThat(values.encodeExactly(ship, Ship.class).toString()).contains("1.26", "0.12345");
  }

  @Test
  void anyStepAbove0Works() {
    assertThat(json(new OddSteps(Math.PI, Math.PI, Math.PI)))
        .isEqualTo("{\"a\":3.14,\"b\":3.1416015625,\"c\":" + Math.PI + "}");
  }

  @Test
  void anInstanceIsRoundedOnlyWhereAPrecisionCoversIt() {
    Vector shared = new Vector(1.3, 0);

    assertAsShown(List.of(shared, new Inherits(shared), shared));
  }

  @Test
  void anImmutableInstanceIsCapturedOnceAcrossViewsAndSteps() {
    Box map = new Box(List.of(new Cell(1, 2), "a", Suit.SPADES));
    Object first = capturer.capture(map).root();

    for (int step = 0; step < 3; step++) {
      capturer.onStepBegins();
      assertThat(((Composite) capturer.capture(new Box(map)).root()).member(0)).isSameAs(first);
    }
    capturer.onStepBegins();
    capturer.onStepBegins();
    assertThat(capturer.capture(map).root()).isEqualTo(first).isNotSameAs(first);
  }

  @Test
  void aContainerIsCapturedAgainOnlyWhenItHasChanged() {
    Map<Integer, Object> map = new HashMap<>();
    List<Object> list = new ArrayList<>(Collections.nCopies(10, new Cell(0, 0)));
    IntStream.range(0, 10).forEach(key -> map.put(key, new Cell(key, 0)));
    int[] tiles = new int[10];
    Object[] cells = new Object[10];
    int[] inner = {0};
    List<Object> containers = List.of(map, Collections.unmodifiableMap(map), list, tiles, cells);
    for (Object container : containers) {
      capturer.capture(container);
      assertThat(capturer.capture(container).root()).isSameAs(capturer.capture(container).root());
    }

    for (Runnable change :
        List.<Runnable>of(
            () -> map.put(3, "other"),
            () -> map.put(10, map.remove(9)),
            () -> map.remove(10),
            () -> list.set(9, "other"),
            () -> list.add(null),
            () -> tiles[9]++,
            () -> cells[9] = inner,
            () -> map.put(0, inner),
            () -> list.set(0, new Box(inner)),
            () -> inner[0]++)) {
      change.run();
      containers.forEach(this::assertAsShown);
    }
  }

  /** A game may fill one list with each player's cards in turn. */
  @Test
  void aChangeInsideARecordIsSeenEvenWithinOneStep() {
    List<Integer> list = new ArrayList<>(List.of(0));
    int[] array = {0};
    Mutable object = new Mutable();
    AtomicInteger atomic = new AtomicInteger();
    Map<Cell, Object> byCell = new LinkedHashMap<>();
    List<Object> views =
        Stream.of(
                list,
                Collections.unmodifiableList(list),
                List.of(list, new Cell(1, 2)),
                List.of(new Cell(1, 2), array),
                Optional.of(object),
                Map.of(new Cell(1, 2), list),
                Map.of("a", atomic),
                byCell,
                Counter.ONLY)
            .<Object>map(Box::new)
            .toList();

    for (int next = 1; next < 4; next++) {
      list.set(0, next);
      array[0] = next;
      object.next = next;
      atomic.set(next);
      byCell.put(new Cell(0, 0), next);
      Counter.ONLY.count = next;
      views.forEach(this::assertAsShown);
    }
  }

  @Test
  void valuesOfAView() {
    List<Integer> row = List.copyOf(Collections.nCopies(1023, 0));

    assertThat(capturer.capture(Collections.nCopies(4095, row)).size()).isEqualTo(4095 * 1024 + 1);
    assertThatThrownBy(() -> capturer.capture(Collections.nCopies(4096, row)))
        .hasMessage("a view has at most 4194304 values");
  }

  @Test
  void valuesWithEqualHashesStillDiffer() {
    Capture one = capturer.capture(List.of("Aa"));
    Capture other = capturer.capture(List.of("BB"));

    assertThat(one.hash()).isEqualTo(other.hash());
    assertThat(one).isNotEqualTo(other);
  }

  /** Records of format 2 hold digests of these hashes. */
  @Test
  void theHashNeverChanges() {
    String view = "{'a':[null,true,false,-7,0.5,1E+400,'名'],'b':{'2':{},'1':[]}}";

    assertThat(Capture.parse(new Json(view.replace('\'', '"').getBytes(UTF_8))).hash())
        .isEqualTo(5001541566146754436L);
  }

  @Test
  void theHashTellsApartValuesThatLookAlike() {
    List<Object> alike =
        Arrays.asList(
            null,
            false,
            true,
            0,
            1,
            0.0,
            1.0,
            "",
            "0",
            List.of(),
            Map.of(),
            List.of(0),
            List.of(0, 0),
            List.of(0, 1),
            List.of(1, 0),
            List.of(List.of()),
            Map.of(0, 0),
            Map.of(0, 1),
            Map.of(1, 0),
            Map.of("", 0));

    assertThat(alike.stream().map(value -> capturer.capture(new Box(value)).hash()))
        .doesNotHaveDuplicates();
  }
}
