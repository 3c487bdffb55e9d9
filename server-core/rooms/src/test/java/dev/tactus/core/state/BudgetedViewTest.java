package dev.tactus.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Capturer;
import dev.tactus.core.capture.Scale;
import dev.tactus.core.capture.Weigher;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.value.Values;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a real decoder makes of the frames that a budget lets through. */
class BudgetedViewTest {
  /** {@code y} is always {@code -at}, unless the thing is torn. */
  record Thing(int id, int at, Position position, String text) {
    record Position(int y) {}

    static Thing of(int id, int at) {
      return new Thing(id, at, new Position(-at), "");
    }
  }

  record World(int tick, Object things) {}

  record Cell(int row, int column) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Annotated(List<Thing> things) {}

  record Level(int id, Object things) {}

  private static final Values VALUES = new Values();

  /** A room with one client. */
  private static final class Table {
    final Capturer capturer = new Capturer(VALUES);
    final Weigher weigher = new Weigher(VALUES);
    final BudgetedView budgeted = new BudgetedView(false);
    final StateDecoder decoder = new StateDecoder();
    final int budget;
    final boolean isBinary;
    ToDoubleFunction<Thing> weight = thing -> 1;
    Weights weights;
    View source;
    View sent;
    long versions;
    long round;
    long seen;
    JsonNode shown;
    JsonNode state;

    Table(int budget, boolean isBinary) {
      this.budget = budget;
      this.isBinary = isBinary;
    }

    /** This and the next return the bytes that the round sends. */
    int show(Object view) {
      capturer.onStepBegins();
      Capture capture = capturer.capture(view);
      weights =
          weigher.weigh(
              view,
              capture,
              Scale.ofEach(one -> one instanceof Thing thing ? weight.applyAsDouble(thing) : 1));
      source = new View("1", ++versions, round, capture);
      shown = source.tree(VALUES);
      return standStill();
    }

    int standStill() {
      budgeted.refill(++round, budget);
      View view = budgeted.next(source, weights, seen, isBinary, ++versions);
      if (view.version() == seen) {
        return 0;
      }
      PushMessage push = view.since(seen, isBinary);
      sent = view;
      seen = view.version();
      if (isBinary) {
        state = decoder.read(push.stateFrame()).state();
        return push.stateFrame().length;
      }
      JsonNode data = VALUES.tree(push.data().json());
      boolean isWhole = push.action() == Protocol.STATE;
      state = isWhole ? data.get("state") : JsonPatch.apply(data.get("patch"), state);
      return push.data().json().length;
    }

    void catchUp() {
      for (int rounds = 0; budgeted.awaitsRound(); rounds++) {
        assertThat(rounds).isLessThan(20_000);
        standStill();
      }
      assertThat(state).isEqualTo(shown);
    }

    /** By id, the tick at which the client's version of each thing was made. */
    Map<Integer, Integer> ticks() {
      Map<Integer, Integer> ticks = new TreeMap<>();
      for (JsonNode thing : state.findParents("at")) {
        assertThat(thing.at("/position/y").asInt()).isEqualTo(-thing.get("at").asInt());
        ticks.put(thing.get("id").asInt(), thing.get("at").asInt());
      }
      return ticks;
    }
  }

  private static List<Thing> things(int count, IntFunction<Thing> make) {
    return IntStream.range(0, count).mapToObj(make).toList();
  }

  private static <K> Map<K, Thing> by(Function<Integer, K> key, List<Thing> things) {
    return things.stream().collect(Collectors.toMap(one -> key.apply(one.id()), one -> one));
  }

  @Property(tries = 25)
  void framesFitAndHoldOnlyWholeThingsThatAreInSight(@ForAll long seed) {
    Random random = new Random(seed);
    boolean isBinary = random.nextInt(3) > 0;
    Table table = new Table(random.nextInt(100, 300) * (isBinary ? 1 : 8), isBinary);
    table.weight = thing -> thing.id() % 5;
    boolean asList = random.nextBoolean();
    List<Thing> things = new ArrayList<>(things(200, id -> Thing.of(id, 0)));
    for (int tick = 1; tick < 60; tick++) {
      int now = tick;
      things.replaceAll(thing -> random.nextBoolean() ? thing : Thing.of(thing.id(), now));
      things.remove(random.nextInt(things.size()));
      things.add(random.nextInt(things.size()), Thing.of(1000 + tick, tick));

      int bytes = table.show(new World(tick, asList ? things : by(id -> id, things)));

      assertThat(bytes).as("tick %d", tick).isLessThanOrEqualTo(table.budget);
      assertThat(table.state.get("tick").asInt()).isEqualTo(tick);
      assertThat(by(id -> id, things).keySet().containsAll(table.ticks().keySet())).isTrue();
    }
    table.catchUp();
  }

  @Property(tries = 150)
  void theClientOfAnyViewCatchesUp(@ForAll long seed) {
    Random random = new Random(seed);
    RandomViews views = new RandomViews(random);
    Table table = new Table(random.nextInt(32, 200), random.nextBoolean());
    Object view = views.value(3);
    for (int step = 0; step < 12; step++) {
      view = views.change(view);
      table.show(view);
    }
    table.catchUp();
  }

  /** The mean and the greatest age, in ticks, of each class of things. */
  private static Map<Integer, IntSummaryStatistics> ages(Table table, double... weights) {
    table.weight = thing -> weights[thing.id() % weights.length];
    Map<Integer, IntSummaryStatistics> ages = new TreeMap<>();
    long bytes = 0;
    for (int tick = 1; tick <= 300; tick++) {
      int now = tick;
      bytes += table.show(new World(tick, things(120, id -> Thing.of(id, now))));
      Map<Integer, Integer> ticks = table.ticks();
      for (int id = 0; id < 120 && tick > 100; id++) {
        ages.computeIfAbsent(id % weights.length, first -> new IntSummaryStatistics())
            .accept(tick - ticks.getOrDefault(id, 0));
      }
    }
    assertThat(bytes / 300.0).as("bytes a tick").isBetween(table.budget * 0.85, table.budget * 1.0);
    return ages;
  }

  @Test
  void heavierThingsAreFresher() {
    var ages = ages(new Table(100, true), 1, 2, 4);

    assertThat(ages.get(0).getAverage()).isGreaterThan(1.5 * ages.get(1).getAverage());
    assertThat(ages.get(1).getAverage()).isGreaterThan(1.5 * ages.get(2).getAverage());
  }

  @Test
  void noWeightStarvesAThing() {
    int withEqualWeights = ages(new Table(100, true), 1).get(0).getMax();

    var ages = ages(new Table(100, true), Double.POSITIVE_INFINITY, 1e300, 0, -1, Double.NaN);

    assertThat(withEqualWeights).isBetween(2, 10);
    assertThat(ages.values())
        .allSatisfy(
            age -> assertThat(age.getMax()).isLessThanOrEqualTo(8 * (withEqualWeights + 1)));
  }

  @Test
  void aThingLargerThanTheBudgetGetsThroughAndIsPaidFor() {
    Table table = new Table(100, true);
    table.weight = thing -> thing.id() == 0 ? 0 : 1;
    List<Integer> sizes = new ArrayList<>();
    for (int tick = 1; tick <= 400; tick++) {
      int now = tick;
      Thing large = new Thing(0, now, new Thing.Position(-now), "x".repeat(1000) + now);
      sizes.add(table.show(new World(tick, things(30, id -> id == 0 ? large : Thing.of(id, now)))));
      assertThat(sizes.stream().mapToInt(size -> size).sum()).isLessThan(100 * tick + 1050);
    }

    assertThat(sizes).filteredOn(size -> size > 1000).hasSizeGreaterThan(10);
    assertThat(table.ticks().values()).hasSize(30).allMatch(tick -> tick > 360);
  }

  @Test
  void aClientThatStartsAnewGetsAllAndOwesNothing() {
    Table table = new Table(100, true);
    table.show(new World(0, things(200, id -> Thing.of(id, 0))));
    table.seen = 0;

    table.standStill();

    assertThat(table.state).isEqualTo(table.shown);
    assertThat(table.show(new World(1, things(200, id -> Thing.of(id, 1))))).isBetween(80, 100);
  }

  @ParameterizedTest
  @CsvSource({"1, 2400, true", "5, 2400, true", "1, 250, true", "1, 2400, false", "5, 2400, false"})
  void largeThingsGetAboutHalfOfTheBytes(int large, int length, boolean isBinary) {
    Table table = new Table(isBinary ? 300 : 600, isBinary);
    table.weight = thing -> thing.id() < large ? 1 : thing.id() == 99 ? 1000 : 0.001;
    int largeBytes = 0;
    for (int tick = 1; tick <= 200; tick++) {
      int now = tick;
      String text = "x".repeat(length) + now;
      table.show(
          things(100, id -> new Thing(id, now, new Thing.Position(-now), id < large ? text : "")));
      Map<Integer, Integer> ticks = table.ticks();
      for (int id = 0; id < large; id++) {
        largeBytes += ticks.getOrDefault(id, 0) == now ? length : 0;
      }
    }

    assertThat(largeBytes / (200.0 * table.budget)).isBetween(0.25, 0.55);
    assertThat(table.ticks()).hasSize(100);
  }

  @ParameterizedTest
  @CsvSource({
    "order, true",
    "order, false",
    "null, true",
    "null, false",
    "twin, true",
    "twin, false"
  })
  void anUntidyListKeepsItsBudgetAndItsThings(String flaw, boolean isBinary) {
    Table table = new Table(isBinary ? 200 : 1200, isBinary);
    Random random = new Random(1);
    int bytes = 0;
    int had = 0;
    for (int tick = 1; tick <= 200; tick++) {
      int now = tick;
      List<Thing> things = new ArrayList<>(things(200, id -> Thing.of(id, now)));
      switch (flaw) {
        case "order" -> Collections.shuffle(things, random);
        case "null" -> things.add(random.nextInt(200), null);
        default -> things.addAll(tick % 3 == 0 ? List.of(Thing.of(7, now)) : List.of());
      }
      bytes += table.show(new World(tick, things));
      assertThat(table.ticks()).hasSizeGreaterThanOrEqualTo(had);
      had = table.ticks().size();
    }

    assertThat(bytes / 200).isLessThan(table.budget * 11 / 10);
    assertThat(table.ticks().values()).hasSize(200).allMatch(tick -> tick > 130);
    assertThat(table.budgeted.overrunPath()).isNull();
    table.catchUp();
  }

  @Test
  void aCrowdWithLargeInventoriesStillWaitsWhole() {
    Table table = new Table(1000, true);

    table.show(
        IntStream.range(0, 50)
            .mapToObj(n -> new Level(n, things(40, id -> Thing.of(id, n))))
            .toList());

    assertThat(table.state).hasSizeBetween(1, 10).allMatch(one -> one.get("things").size() == 40);
  }

  @Test
  void otherFieldsThatExceedTheBudgetStarveNothing() {
    record Noisy(String news, List<Thing> things) {}
    Table table = new Table(200, true);
    for (int tick = 1; tick <= 30; tick++) {
      String news = "x".repeat(500) + tick;
      assertThat(table.show(new Noisy(news, things(100, id -> Thing.of(id, 0))))).isLessThan(650);
      assertThat(table.state.get("news").asText()).isEqualTo(news);
    }

    assertThat(table.state).isEqualTo(table.shown);
  }

  @Test
  void aViewThatFitsIsSentAsItIs() {
    Table table = new Table(5000, true);
    for (int tick = 1; tick <= 5; tick++) {
      int now = tick;
      table.show(new World(tick, things(100, id -> Thing.of(id, now))));
      assertThat(table.state).isEqualTo(table.shown);
    }
  }

  static Stream<Object> holders() {
    List<Thing> things = new ArrayList<>(things(60, id -> Thing.of(id, 0)));
    Collections.shuffle(things, new Random(1));
    return Stream.of(
        Optional.of(things),
        by(id -> id, things),
        new World(0, things.toArray(Thing[]::new)),
        new World(0, new HashSet<>(things)),
        new World(0, by(id -> "thing " + id, things)),
        new World(0, by(id -> new Cell(id, id), things)),
        new World(0, List.of(new World(0, things))),
        new Annotated(things),
        List.of(new Level(1, things)),
        new World(0, Map.of(7, new Level(7, List.of(new Level(1, by(id -> id, things)))))),
        Stream.concat(Stream.of((Thing) null), things.stream()).toList(),
        Stream.concat(things.stream(), Stream.of(Thing.of(3, 0))).toList(),
        Map.of("tick", 0, "things", by(id -> (long) id, things)));
  }

  @ParameterizedTest
  @MethodSource("holders")
  void theHeaviestGoFirstWhateverHoldsThem(Object view) {
    Table table = new Table(150, true);
    table.weight = Thing::id;

    table.show(view);

    assertThat(table.ticks()).containsKeys(59, 58).hasSizeLessThan(25);
  }

  @Test
  void aRecordOrASmallTableOfFieldsIsNeverSplit() {
    record Pair(Thing first, Thing second) {}
    Table table = new Table(32, true);

    table.show(
        Map.of(
            "pair", new Pair(Thing.of(1, 1), Thing.of(2, 2)),
            "me", Map.of("x", 1, "speed", Map.of("x", 2)),
            "trail", List.of(List.of(1, 2), List.of(3, 4))));

    assertThat(table.state).isEqualTo(table.shown);
  }

  @ParameterizedTest
  @CsvSource({"500, 0", "40, 40"})
  void onDatagramsTheUnacknowledgedChangesCountAgainstTheBudget(int count, int upToDate) {
    Table table = new Table(400, true);
    Deque<Version> inFlight = new ArrayDeque<>();
    List<Integer> sizes = new ArrayList<>();
    for (int tick = 1; tick <= 300; tick++) {
      int at = tick;
      table.show(new World(tick, things(count, id -> Thing.of(id, at))));
      inFlight.add(table.sent.current());
      if (inFlight.size() > 4) {
        int bytes = table.sent.forDatagram(inFlight.remove()).stateFrame().length;
        table.budgeted.onSentAsDatagram(bytes);
        sizes.add(bytes);
      }
    }
    List<Integer> settled = sizes.subList(50, sizes.size());
    assertThat(settled.stream().mapToInt(size -> size).average().orElseThrow())
        .isBetween(100.0, 400.0);
    assertThat(Collections.max(settled)).isLessThan(500);
    assertThat(Collections.frequency(table.ticks().values(), 300)).isGreaterThanOrEqualTo(upToDate);
  }

  @Test
  void aClientThatIsOwedAFrameGetsOneWithNoChange() {
    Table table = new Table(400, true);
    table.show(things(3, id -> Thing.of(id, 1)));
    assertThat(table.standStill()).isZero();

    table.budgeted.requireFrame();

    assertThat(table.standStill()).isPositive();
    assertThat(table.standStill()).isZero();
  }
}
