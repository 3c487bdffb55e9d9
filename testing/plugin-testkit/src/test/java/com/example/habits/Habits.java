package com.example.habits;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.groupingByConcurrent;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toConcurrentMap;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toUnmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import dev.tactus.api.store.Group;
import java.security.SecureRandom;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.random.*;
import java.util.stream.*;
import org.library.Toolbox;

/** Ordinary Java, by name. A room answers action 1 with what it gives, and so does a service. */
@SuppressWarnings({
  "JdkObsolete",
  "JavaUtilDate",
  "JavaTimeDefaultTimeZone",
  "DefaultCharset",
  "StringCaseLocaleUsage",
  "IdentityHashMapUsage",
  "IdentityHashMapBoxing"
})
public final class Habits implements RoomProvider, ServiceProvider {
  enum Loot {
    SHIELD,
    AMMO,
    RIFLE,
    MEDKIT,
    SCOPE
  }

  record Drop(Loot loot, int count) {}

  static final class Bag extends HashMap<String, Integer> {}

  static final class Registry extends ConcurrentHashMap<String, Integer> {}

  /** Its initialiser runs in the first step that uses it, and in no other room's. */
  static final class Late {
    static final Random UNSEEDED = new Random();
    static final Random SEEDED = new Random(7);

    static {
      Toolbox.roll();
    }
  }

  /** No hash table keeps these in this order. */
  public static final List<String> WORDS = List.of("pear", "fig", "apple", "lime", "date", "kiwi");

  private static final Clock CLOCK = Clock.systemUTC();
  private static final Random RANDOM = new Random(System.nanoTime());
  private static final SecureRandom SECURE = new SecureRandom();
  private static final Map<String, Integer> TABLE = filled(new ConcurrentHashMap<>());

  /** Each gives the words in the order that they went in. */
  public static Map<String, Callable<Object>> orders() {
    Map<String, Callable<Object>> all = new TreeMap<>();
    all.put("HashMap", () -> filled(new HashMap<>()).keySet());
    all.put("HashSet", () -> new HashSet<>(WORDS));
    all.put("HashSet::new", () -> WORDS.stream().collect(toCollection(HashSet::new)));
    all.put("a subclass", () -> filled(new Bag()).keySet());
    all.put("Set.of", () -> Set.of("pear", "fig", "apple", "lime", "date", "kiwi"));
    all.put("Set.of an array", () -> Set.of(WORDS.toArray()));
    all.put("Set::copyOf", () -> Optional.of(WORDS).map(Set::copyOf).get());
    all.put(
        "Map.of",
        () -> Map.of("pear", 1, "fig", 1, "apple", 1, "lime", 1, "date", 1, "kiwi", 1).keySet());
    all.put("Map.copyOf", () -> Map.copyOf(filled(new LinkedHashMap<>())).keySet());
    all.put("toSet", () -> WORDS.stream().collect(toSet()));
    all.put("toUnmodifiableSet", () -> WORDS.stream().collect(toUnmodifiableSet()));
    all.put("toMap", () -> WORDS.stream().collect(toMap(word -> word, word -> 1)).keySet());
    all.put(
        "toUnmodifiableMap",
        () -> WORDS.stream().collect(toUnmodifiableMap(word -> word, word -> 1)).keySet());
    all.put(
        "toConcurrentMap",
        () -> WORDS.stream().collect(toConcurrentMap(word -> word, word -> 1)).keySet());
    all.put("groupingBy", () -> WORDS.stream().collect(groupingBy(word -> word)).keySet());
    all.put(
        "groupingByConcurrent",
        () -> WORDS.stream().collect(groupingByConcurrent(word -> word, counting())).keySet());
    all.put("ConcurrentHashMap", () -> filled(new ConcurrentHashMap<>()).keySet());
    all.put("ConcurrentHashMap, static", () -> TABLE.keySet());
    all.put(
        "ConcurrentHashMap, copied",
        () -> new HashMap<>(filled(new ConcurrentHashMap<>())).keySet());
    all.put("ConcurrentHashMap's subclass", () -> new ArrayList<>(filled(new Registry()).keySet()));
    all.put(
        "newKeySet",
        () -> {
          ConcurrentHashMap.KeySetView<String, Boolean> words = ConcurrentHashMap.newKeySet();
          words.add("kiwi");
          words.removeIf("kiwi"::equals);
          words.addAll(WORDS);
          return words.stream().toList();
        });
    all.put("Hashtable", () -> Collections.list(filled(new Hashtable<>()).keys()));
    all.put("IdentityHashMap", () -> filled(new IdentityHashMap<>()).keySet());
    all.put("WeakHashMap", () -> filled(new WeakHashMap<>()).keySet());
    all.put(
        "parallelStream",
        () -> {
          List<String> seen = new ArrayList<>();
          Stream<String> words = WORDS.parallelStream();
          if (!words.isParallel()) {
            words.forEach(seen::add);
          }
          return seen;
        });
    all.put("a library", () -> Toolbox.distinct(WORDS));
    return all;
  }

  /** Each gives the time, in milliseconds since 1970. */
  public static Map<String, Callable<Object>> clocks() {
    Map<String, Callable<Object>> all = new TreeMap<>();
    all.put("currentTimeMillis", System::currentTimeMillis);
    all.put("nanoTime", () -> System.nanoTime() / 1_000_000);
    all.put("Instant", () -> Instant.now().toEpochMilli());
    all.put("ZonedDateTime", () -> ZonedDateTime.now().toInstant().toEpochMilli());
    all.put(
        "OffsetDateTime::now",
        () ->
            Optional.of(ZoneOffset.UTC).map(OffsetDateTime::now).get().toInstant().toEpochMilli());
    all.put(
        "LocalDateTime",
        () -> LocalDateTime.now().atZone(ZoneId.systemDefault()).toInstant().toEpochMilli());
    all.put("a static Clock", CLOCK::millis);
    all.put("InstantSource", () -> InstantSource.system().millis());
    all.put("tickMillis", () -> Clock.tickMillis(ZoneOffset.UTC).millis());
    all.put("Date", () -> new Date().getTime());
    all.put("Date::new", () -> Stream.generate(Date::new).findFirst().get().getTime());
    all.put("Calendar", () -> Calendar.getInstance().getTimeInMillis());
    all.put("GregorianCalendar", () -> new GregorianCalendar(Locale.ROOT).getTimeInMillis());
    all.put("a library's clock", Toolbox::now);
    return all;
  }

  /** Each gives something new at each call. */
  public static Map<String, Callable<Object>> chances() {
    Map<String, Callable<Object>> all = new TreeMap<>();
    all.put("Math.random", Math::random);
    all.put("StrictMath.random", () -> StrictMath.random());
    all.put("new Random", () -> new Random().nextLong());
    all.put("a static Random", () -> RANDOM.nextLong());
    all.put("nextGaussian", () -> RANDOM.nextGaussian());
    all.put("a late initialiser", () -> Late.UNSEEDED.nextLong() + Late.SEEDED.nextLong());
    all.put("ThreadLocalRandom", () -> ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
    all.put("SecureRandom", () -> SECURE.nextLong());
    all.put("getInstanceStrong", () -> SecureRandom.getInstanceStrong().nextLong());
    all.put("SplittableRandom", () -> new SplittableRandom().split().nextLong());
    all.put("RandomGenerator", () -> RandomGenerator.getDefault().nextLong());
    all.put(
        "RandomGeneratorFactory",
        () -> RandomGeneratorFactory.of("Xoshiro256PlusPlus").create().nextLong());
    all.put("UUID", UUID::randomUUID);
    all.put(
        "shuffle",
        () -> {
          List<Integer> deck = IntStream.range(0, 52).boxed().collect(Collectors.toList());
          Collections.shuffle(deck);
          return deck;
        });
    all.put("a library's dice", Toolbox::roll);
    return all;
  }

  private static Map<String, Callable<Object>> others() {
    Map<String, Callable<Object>> all = new TreeMap<>();
    all.put("a seed", () -> new Random(42).nextLong());
    all.put(
        "hashes",
        () ->
            List.of(
                Loot.AMMO.hashCode(),
                Objects.hash(Loot.AMMO, 1),
                new Drop(Loot.AMMO, 0).hashCode(),
                List.of(Set.of(Loot.AMMO)).hashCode()));
    all.put(
        "formats",
        () ->
            List.of(
                String.format("%.1f", 1.5),
                "%.1f".formatted(1.5),
                new DecimalFormat("0.0").format(1.5),
                NumberFormat.getInstance().format(1.5),
                "i".toUpperCase(),
                ZoneId.systemDefault()));
    all.put(
        "powers",
        () ->
            IntStream.range(1, 10_000)
                .allMatch(
                    i ->
                        Math.exp(i / 77.0) == StrictMath.exp(i / 77.0)
                            && Math.pow(i, 0.37) == StrictMath.pow(i, 0.37)));
    return all;
  }

  private static <M extends Map<String, Integer>> M filled(M map) {
    map.put("kiwi", 0);
    map.remove("kiwi");
    WORDS.forEach(word -> map.merge(word, 1, Integer::sum));
    return map;
  }

  private static String run(String habit) {
    try {
      return Stream.of(orders(), clocks(), chances(), others())
          .flatMap(all -> Stream.ofNullable(all.get(habit)))
          .findAny()
          .get()
          .call()
          .toString();
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of(
            "habits",
            room -> {
              List<String> given = new ArrayList<>();
              room.answer(
                  1,
                  String.class,
                  (player, habit) -> {
                    given.add(run(habit));
                    return given.get(given.size() - 1);
                  });
              room.answer(2, Void.class, (player, none) -> given.toString());
              return new Room() {};
            }));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "habits",
            context -> {
              context.route(
                  7,
                  2,
                  String.class,
                  request -> {
                    Group bag = context.store().ofPlayer(request.player());
                    String prize = run(request.data());
                    request.replyWith(
                        bag.put("prize", prize)
                            .thenCompose(done -> bag.put("bonus", run(request.data())))
                            .thenApply(done -> prize));
                  });
              context.route(
                  7,
                  3,
                  Void.class,
                  request ->
                      request.replyWith(
                          context.store().ofPlayer(request.player()).get("prize", String.class)));
              context.publicRoute(
                  7, 1, String.class, request -> request.reply(run(request.data())));
              return new Service() {};
            }));
  }
}
