package dev.tactus.system;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/**
 * Writes the source of a plugin whose rooms are made of ordinary habits and shapes, picked by a
 * seed.
 */
final class RandomRooms {
  /** A field's type and first value, the statement that adds an item, and its items in order. */
  private record Shape(String type, String initial, String add, String items) {
    static Shape collection(String initial) {
      return new Shape("Collection<ITEM>", initial, "FIELD.add(item)", "FIELD");
    }

    static Shape map(String initial) {
      return new Shape(
          "Map<ITEM, Integer>", initial, "FIELD.merge(item, 1, Integer::sum)", "FIELD.keySet()");
    }
  }

  /** A type of item, and how one is made from {@code n}. */
  private record Item(String type, String made) {}

  private static final List<Shape> SHAPES =
      List.of(
          Shape.collection("new HashSet<>()"),
          Shape.collection("ConcurrentHashMap.newKeySet()"),
          Shape.collection("Collections.synchronizedSet(new HashSet<>())"),
          Shape.collection("new ArrayDeque<>()"),
          Shape.collection("new PriorityQueue<>((a, b) -> valueOf(b) - valueOf(a))"),
          Shape.collection("new TreeSet<>(Comparator.comparingInt(Rooms::valueOf).reversed())"),
          Shape.map("new HashMap<>()"),
          Shape.map("new ConcurrentHashMap<>()"),
          Shape.map("new Hashtable<>()"),
          Shape.map("new LinkedHashMap<>(4, 0.75f, true)"),
          new Shape(
              "Set<Box>",
              "Collections.newSetFromMap(new IdentityHashMap<>())",
              "FIELD.add(new Box(item))",
              "FIELD"),
          new Shape(
              "Set<ITEM>",
              "new HashSet<>()",
              "FIELD.add(item)",
              "new ArrayList<>(Set.copyOf(FIELD))"),
          new Shape(
              "List<ITEM>",
              "new ArrayList<>()",
              "FIELD.add(item); Collections.shuffle(FIELD)",
              "FIELD"),
          new Shape(
              "List<ITEM>",
              "new ArrayList<>()",
              "FIELD.add(item)",
              "FIELD.parallelStream().collect(Collectors.groupingBy(one -> one)).keySet()"));

  private static final List<Item> ITEMS =
      List.of(
          new Item("Integer", "n * 4099"),
          new Item("String", "\"p\" + n"),
          new Item("Loot", "Loot.values()[n % 6]"),
          new Item("Drop", "new Drop(Loot.values()[n % 6], n)"),
          new Item("Piece", "n % 2 == 0 ? new King(n) : new Pawn()"),
          new Item("Unit", "n % 2 == 0 ? new Unit(n) : new Archer(n)"));

  private static final List<String> NUMBERS =
      List.of(
          "(int) (Math.random() * 100)",
          "new Random().nextInt(100)",
          "SHARED.nextInt(100)",
          "state.unseeded.nextInt(100)",
          "state.seeded.nextInt(100)",
          "(int) Math.abs(state.seeded.nextGaussian() * 30)",
          "ThreadLocalRandom.current().nextInt(100)",
          "new java.security.SecureRandom().nextInt(100)",
          "Math.abs(UUID.randomUUID().hashCode() % 100)",
          "GUNS.stream().skip(SHARED.nextInt(4)).findFirst().get().length()",
          "WEIGHTS.values().stream().skip(SHARED.nextInt(6)).findFirst().get()",
          "withClock ? (int) (System.currentTimeMillis() % 100) : 1",
          "withClock ? (int) (System.nanoTime() / 1000 % 100) : 2",
          "withClock ? java.time.LocalTime.now().getNano() / 10_000_000 : 3");

  private static final String PLUGIN =
      """
      package careless;
      import dev.tactus.api.PluginContext;
      import dev.tactus.api.room.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.stream.*;
      @org.pf4j.Extension
      public final class Rooms implements RoomProvider {
        enum Loot { AMMO, MEDKIT, RIFLE, ARMOUR, SCOPE, SMOKE }
        record Drop(Loot loot, int count) {}
        record Box(Object item) {}
        sealed interface Piece {}
        record King(int x) implements Piece {}
        record Pawn() implements Piece {}
        static class Unit {
          final int level;
          Unit(int level) { this.level = level; }
          public String toString() { return "unit " + level; }
        }
        static final class Archer extends Unit {
          Archer(int level) { super(level); }
          public String toString() { return "archer " + level; }
        }
        static final Random SHARED = new Random();
        static final Set<String> GUNS = Set.of("bow", "mine", "rifle", "pistol");
        static final Map<Loot, Integer> WEIGHTS = Stream.of(Loot.values()).collect(Collectors.toMap(loot -> loot, Loot::ordinal));
        static int valueOf(Object item) { return item.toString().hashCode() & 0xFFFF; }
        public List<RoomType> rooms(PluginContext plugin) { return List.of(KINDS); }
        ROOMS
      }
      """;

  private static final String ROOM =
      """
      static final class Kind# implements Room {
        static final class State {
          long sum;
          final Random unseeded = new Random();
          final Random seeded = new Random(System.nanoTime());
          FIELDS
        }
        private State state = new State();
        Kind#(RoomContext room) {
          room.answer(1, Boolean.class, (player, withClock) -> {
            MOVES
            return state.sum;
          });
          SNAPSHOTS
        }
      }
      """;

  private static final String MOVE =
      """
      {
        int n = NUMBER;
        ITEM item = MADE;
        ADD;
        Collection<?> items = WALKED;
        items.forEach(one -> state.sum = (state.sum * 31 + valueOf(one)) % 1_000_000_007);
        if (n % 3 == 0) {
          Iterator<?> first = items.iterator();
          first.next();
          first.remove();
        }
      }
      """;

  private static final List<String> SNAPSHOT_INTERVALS =
      List.of("", "ofMillis(1)", "ofMillis(40)", "ofHours(1)");

  private final Random random;

  RandomRooms(long seed) {
    this.random = new Random(seed);
  }

  /** Its kinds are "kind0" and so on. Action 1 makes a move, and answers with a checksum. */
  String plugin(int kinds) {
    StringJoiner types = new StringJoiner(", ");
    StringBuilder rooms = new StringBuilder();
    for (int kind = 0; kind < kinds; kind++) {
      types.add("RoomType.of(\"kind#\", Kind#::new)".replace("#", "" + kind));
      rooms.append(room().replace("#", "" + kind));
    }
    return PLUGIN.replace("KINDS", types.toString()).replace("ROOMS", rooms);
  }

  private String room() {
    StringBuilder fields = new StringBuilder();
    StringBuilder moves = new StringBuilder();
    for (int field = random.nextInt(4); field >= 0; field--) {
      Shape shape = pick(SHAPES);
      Item item = pick(ITEMS);
      fields.append(
          "%s f%d = %s;\n"
              .formatted(shape.type().replace("ITEM", item.type()), field, shape.initial()));
      moves.append(
          MOVE.replace("NUMBER", pick(NUMBERS))
              .replace("ITEM", item.type())
              .replace("MADE", item.made())
              .replace("ADD", shape.add())
              .replace("WALKED", shape.items())
              .replace("FIELD", "state.f" + field));
    }
    String every = pick(SNAPSHOT_INTERVALS);
    String snapshots =
        "room.snapshots(java.time.Duration."
            + every
            + ", State.class, () -> state, saved -> state = saved);";
    return ROOM.replace("FIELDS", fields)
        .replace("MOVES", moves)
        .replace("SNAPSHOTS", every.isEmpty() ? "" : snapshots);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
