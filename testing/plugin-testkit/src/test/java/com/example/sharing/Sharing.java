package com.example.sharing;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.service.*;
import java.nio.file.*;
import java.util.*;
import java.util.Arrays;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import org.library.Toolbox;

/** A game whose rooms share things. Action 1 does what it names, and answers with the result. */
@SuppressWarnings({
  "ImmutableEnumChecker",
  "NonFinalStaticField",
  "StaticAssignmentInConstructor",
  "UnusedVariable",
  "UnnecessaryLambda"
})
public final class Sharing implements RoomProvider, ServiceProvider {
  enum Weapon {
    BOW(3);

    final int damage;
    int shots;

    Weapon(int damage) {
      this.damage = damage;
    }
  }

  static final class Ids {
    private static Ids instance;
    private int last;

    static Ids get() {
      if (instance == null) {
        instance = new Ids();
      }
      return instance;
    }

    int next() {
      return ++last;
    }
  }

  static final class Point {
    static final Point ORIGIN = new Point();
    int x;
    private int length;

    Point moved(int by) {
      Point moved = new Point();
      moved.x = x + by;
      return moved;
    }

    int length() {
      if (length == 0) {
        length = Math.abs(x);
      }
      return length;
    }
  }

  static final class Stats {
    private final LongAdder hits = new LongAdder();

    void hit() {
      hits.increment();
    }
  }

  static final class Labelled implements Room {
    Labelled(RoomContext room, int number) {
      room.label(number);
    }
  }

  static final class Laddered implements Room {
    private final Map<String, Integer> ladder;

    Laddered(RoomContext room, Map<String, Integer> ladder) {
      this.ladder = ladder;
      room.answer(1, Void.class, (player, none) -> this.ladder.merge(player.id(), 1, Integer::sum));
    }
  }

  static final class Dealt implements Room {
    private final List<Integer> stock = STOCK;

    Dealt(RoomContext room) {
      room.answer(1, Void.class, (player, none) -> stock.remove(0));
    }
  }

  static final class Metered implements Room {
    private final AtomicInteger meter;
    private final List<Integer> table;
    private final List<Integer> copy;

    Metered(RoomContext room, AtomicInteger meter, List<Integer> table) {
      this.meter = meter;
      this.table = table;
      this.copy = new ArrayList<>(table);
      room.answer(
          1,
          Void.class,
          (player, none) -> {
            this.meter.incrementAndGet();
            copy.clear();
            return this.table.get(0);
          });
    }
  }

  private static final List<Integer> STOCK = new ArrayList<>(List.of(1, 2, 3));

  /** Each of these keeps a shared object in a field of its own, and changes it through that. */
  static final class Pile {
    final List<Integer> cards = PILE;

    int draw() {
      return cards.remove(0);
    }
  }

  static final class Squad {
    final List<Point> units = new ArrayList<>(UNITS);

    int move() {
      return ++units.get(0).x;
    }
  }

  static final class Board {
    final int[][] cells = GRID.clone();

    int mark() {
      return ++cells[0][0];
    }
  }

  static final class Spawner {
    final Ids ids = FIELD_IDS;

    int spawn() {
      return ids.next();
    }
  }

  static final class Meter {
    final AtomicLong moves = MOVES;

    void count() {
      moves.incrementAndGet();
    }
  }

  private static final List<Integer> PILE = new ArrayList<>(List.of(1, 2));
  private static final List<Point> UNITS = List.of(new Point());
  private static final List<Point> ARMY = List.of(new Point());
  private static final List<Point> LAYOUT = List.of(new Point());
  private static final int[][] GRID = {{0}};
  private static final int[][] START = {{0}};
  private static final Ids FIELD_IDS = new Ids();
  private static final Integer[] CARDS = {1, 2};
  private static final Map<Integer, Double> PRICE = new HashMap<>();
  private static final Map<Integer, String> OWNER = new HashMap<>();
  private static final Map<Integer, Integer> RECENT = new HashMap<>();
  private static final List<Integer> EVENS = new ArrayList<>();
  private static final List<Integer> ODDS = new ArrayList<>();
  private static List<Integer> order;
  private static List<Integer> squares;
  private static final long STARTED = System.currentTimeMillis();
  private static final List<Integer> SHUFFLED = new ArrayList<>(List.of(1, 2, 3));
  private static final AtomicInteger IDS = new AtomicInteger();
  private static final List<Integer> DECK = new ArrayList<>(List.of(1, 2, 3));
  private static final List<Integer> HAND = new ArrayList<>(List.of(1, 2, 3));
  private static final Map<String, Integer> WINS = new HashMap<>();
  private static final Map<String, List<String>> TEAMS = new HashMap<>();
  private static final int[] COUNTS = new int[1];
  private static final Ids OWN_IDS = new Ids();
  private static final IntSupplier TICKETS = () -> Sharing.tickets++;
  private static int tickets;
  private static int nextId;
  private static int bonus;
  private static boolean isOdd;
  private static String host;
  private static Random dice;
  private int matches;

  private static final Map<String, Integer> PRICES = new HashMap<>();
  private static final Map<Integer, Integer> CUBES = new ConcurrentHashMap<>();
  private static final Map<Integer, Integer> SQUARES = new ConcurrentHashMap<>();
  private static final int[] STEPS = {1, 0};
  private static final long[] FACTORIALS = new long[20];
  private static final AtomicLong MOVES = new AtomicLong();
  private static final Map<String, Integer> USES = new ConcurrentHashMap<>();
  private static final Stats STATS = new Stats();
  private static final ThreadLocal<StringBuilder> SCRATCH =
      ThreadLocal.withInitial(StringBuilder::new);
  private static long bytes;
  private static int limit;
  private static List<Integer> primes;
  private static LongConsumer plays;
  private PluginContext plugin;

  static {
    Collections.shuffle(SHUFFLED);
    List.of("bow", "axe").forEach(name -> price(name, 5));
  }

  private static void price(String name, int price) {
    PRICES.put(name, price);
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    this.plugin = plugin;
    limit = 9;
    AtomicInteger opened = new AtomicInteger();
    int[] moves = {0};
    Map<String, Integer> ladder = new HashMap<>();
    AtomicInteger meter = new AtomicInteger();
    List<Integer> table = new ArrayList<>(List.of(8));
    return List.of(
        RoomType.of("numbered", room -> new Labelled(room, opened.incrementAndGet())),
        RoomType.of(
            "counted",
            room -> {
              room.answer(1, Void.class, (player, none) -> moves[0]++);
              return new Room() {};
            }),
        RoomType.of("laddered", room -> new Laddered(room, ladder)),
        RoomType.of("dealt", Dealt::new),
        RoomType.of("metered", room -> new Metered(room, meter, table)),
        RoomType.of(
            "sharing",
            room -> {
              room.answer(1, String.class, (player, what) -> String.valueOf(play(what)));
              return new Room() {};
            }));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "sharing",
            context -> {
              plays = plugin.metrics().counter("plays");
              context.publicRoute(
                  7,
                  1,
                  String.class,
                  request -> {
                    bonus = 2;
                    request.reply(String.valueOf(play(request.data())));
                  });
              context.publicRoute(
                  7,
                  2,
                  Void.class,
                  request -> request.reply(List.of(MOVES, bytes, STATS.hits, USES).toString()));
              return new Service() {};
            }));
  }

  private Object play(String what) {
    return switch (what) {
      case "nextId" -> nextId++;
      case "IDS" -> IDS.incrementAndGet();
      case "bonus" -> bonus;
      case "isOdd" -> toggle();
      case "host" -> hostOr(what);
      case "dice" -> dice().nextInt();
      case "matches" -> ++matches;
      case "shots" -> Weapon.BOW.shots++;
      case "instance" -> Ids.get().next();
      case "OWN_IDS" -> OWN_IDS.next();
      case "tickets" -> TICKETS.getAsInt();
      case "COUNTS" -> COUNTS[0]++;
      case "DECK" -> {
        Collections.shuffle(DECK);
        yield DECK.get(0);
      }
      case "HAND" -> draw(HAND);
      case "WINS" -> win(what);
      case "TEAMS" -> {
        TEAMS.computeIfAbsent("red", team -> new ArrayList<>()).add(what);
        yield TEAMS.size();
      }
      case "PILE" -> new Pile().draw();
      case "UNITS" -> new Squad().move();
      case "GRID" -> new Board().mark();
      case "FIELD_IDS" -> new Spawner().spawn();
      case "PRICE" -> PRICE.computeIfAbsent(1, item -> Math.random());
      case "OWNER" -> OWNER.putIfAbsent(1, what) == null;
      case "order" -> {
        if (order == null) {
          List<Integer> shuffled = new ArrayList<>(List.of(1, 2));
          Collections.shuffle(shuffled);
          order = shuffled;
        }
        yield order.get(0);
      }
      case "CARDS" -> {
        Collections.shuffle(Arrays.asList(CARDS));
        yield CARDS[0];
      }
      case "ARMY" -> {
        ARMY.stream().forEach(unit -> unit.x -= 1);
        yield ARMY.get(0).x;
      }
      case "last" -> util.Serials.next();
      case "STARTED" -> System.currentTimeMillis() - STARTED;
      case "SHUFFLED" -> SHUFFLED.get(0);

      case "Thread.start" -> {
        new Thread(() -> {}).start();
        yield 0;
      }
      case "supplyAsync" -> CompletableFuture.supplyAsync(() -> 1).join();
      case "Files.exists" -> Optional.of(Path.of("map")).map(Files::exists);
      case "getenv" -> System.getenv("MAP");
      case "hashCode" -> new Point().hashCode();
      case "identityHashCode" -> System.identityHashCode(what);
      case "config" -> plugin.config(Object.class);

      case "a time budget" -> {
        long until = System.nanoTime() + 1_000_000;
        int tries = 0;
        while (System.nanoTime() < until) {
          tries++;
        }
        yield tries;
      }

      case "a table" -> PRICES.get("bow") + Weapon.BOW.damage;
      case "a setting" -> limit - 1;
      case "a constant object" -> Point.ORIGIN.moved(8).length() + Point.ORIGIN.length();
      case "a copy" -> {
        List<String> names = new ArrayList<>(PRICES.keySet());
        names.remove(0);
        yield names.size() + 7;
      }
      case "an index from a table" -> {
        Point[] row = new Point[STEPS.length];
        Arrays.setAll(row, i -> new Point());
        row[0] = new Point();
        yield row[STEPS[0]].x += 8;
      }
      case "a placeholder" -> {
        Point best = Point.ORIGIN;
        for (Point one : List.of(new Point())) {
          best = one;
        }
        if (best != Point.ORIGIN) {
          best.x += 8;
        }
        yield best.x;
      }
      case "a lazy list" -> {
        if (squares == null) {
          squares = new ArrayList<>();
          for (int i = 0; i < 9; i++) {
            squares.add(i * i);
          }
        }
        yield squares.get(3) - 1;
      }
      case "a list filled once" -> {
        if (EVENS.isEmpty()) {
          EVENS.addAll(List.of(8, 10));
        }
        if (ODDS.isEmpty()) {
          loadOdds();
        }
        yield EVENS.get(0) * ODDS.get(0);
      }
      case "a bounded cache" -> recent(4);
      case "a deep copy" -> {
        int[][] board = START.clone();
        board[0] = board[0].clone();
        yield board[0][0] += 8;
      }
      case "a copy that is sorted" -> {
        List<Point> layout = new ArrayList<>(LAYOUT);
        Collections.shuffle(layout);
        yield layout.get(0).x + 8;
      }
      case "a lazy table" -> primes().get(3) + 1;
      case "computeIfAbsent" -> CUBES.computeIfAbsent(2, n -> n * n * n);
      case "a cache" -> square(2) * 2;
      case "a cache in an array" -> factorial(3) + 2;
      case "a library's cache" -> Toolbox.square(2) * 2;
      case "a buffer" -> {
        SCRATCH.get().setLength(0);
        yield SCRATCH.get().append(8);
      }
      case "meters" -> count(what);
      default -> throw new IllegalArgumentException(what);
    };
  }

  private static void loadOdds() {
    ODDS.add(1);
  }

  private static int recent(int number) {
    if (RECENT.size() > 100) {
      RECENT.clear();
    }
    return RECENT.computeIfAbsent(number, n -> 2 * n);
  }

  private static boolean toggle() {
    isOdd = !isOdd;
    return isOdd;
  }

  private static String hostOr(String name) {
    if (host == null) {
      host = name;
    }
    return host;
  }

  private static Random dice() {
    if (dice == null) {
      dice = new Random(System.nanoTime());
    }
    return dice;
  }

  private static int draw(List<Integer> cards) {
    return cards.remove(0);
  }

  private static int win(String name) {
    Integer wins = WINS.get(name);
    if (wins == null) {
      wins = 0;
    }
    WINS.put(name, wins + 1);
    return wins;
  }

  private static synchronized List<Integer> primes() {
    if (primes == null) {
      primes = new ArrayList<>();
      primes.addAll(List.of(2, 3, 5, 7));
    }
    return primes;
  }

  private static int square(int number) {
    Integer known = SQUARES.get(number);
    if (known != null) {
      return known;
    }
    SQUARES.put(number, number * number);
    return number * number;
  }

  private static long factorial(int number) {
    if (FACTORIALS[number] == 0) {
      FACTORIALS[number] = number == 0 ? 1 : number * factorial(number - 1);
    }
    return FACTORIALS[number];
  }

  private static int count(String what) {
    new Meter().count();
    bytes += what.length();
    STATS.hit();
    USES.merge(what, 1, Integer::sum);
    plays.accept(1);
    return 8;
  }
}
