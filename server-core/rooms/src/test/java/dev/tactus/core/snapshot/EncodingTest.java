package dev.tactus.core.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import dev.tactus.api.Player;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The JDK's and the libraries' values, their bytes, and damage to those. */
@SuppressWarnings({"JdkObsolete", "JavaUtilDate", "UnnecessaryStringBuilder"})
class EncodingTest extends SnapshotFixture {
  enum Suit {
    CLUBS,
    HEARTS
  }

  record Card(Suit suit, int rank) {}

  /** The fixture holds these. Add new ones to a new fixture, since records have this encoding. */
  private static List<Object> samples() {
    List<String> words = List.of("b", "c", "a");
    Map<String, Integer> map = new LinkedHashMap<>(4, 0.75f, true);
    words.forEach(word -> map.put(word, word.hashCode()));
    TreeMap<String, Integer> reversed = new TreeMap<>(Comparator.reverseOrder());
    reversed.putAll(map);
    TreeSet<String> caseless = new TreeSet<>(Comparator.nullsFirst(String.CASE_INSENSITIVE_ORDER));
    caseless.addAll(words);
    Instant time = Instant.ofEpochSecond(1_800_000_000, 5);
    ZonedDateTime zoned = time.atZone(ZoneId.of("Asia/Tokyo"));
    return Arrays.asList(
        null,
        true,
        (byte) -1,
        'é',
        (short) 2,
        -3,
        Long.MAX_VALUE,
        Float.NaN,
        -0.0,
        Double.NEGATIVE_INFINITY,
        "",
        "half \ud83d",
        "\0",
        BigInteger.TEN.pow(30),
        new BigDecimal("1.50"),
        new UUID(1, 2),
        new boolean[] {true},
        new byte[] {1},
        new char[] {'a'},
        new short[] {1},
        new int[][] {{1}, null},
        new long[] {1},
        new float[] {1},
        new double[] {1},
        new String[] {"a", null},
        time,
        zoned,
        zoned.toLocalDate(),
        zoned.toLocalTime(),
        zoned.toLocalDateTime(),
        zoned.toOffsetDateTime(),
        zoned.getZone(),
        ZoneOffset.UTC,
        YearMonth.of(2027, 1),
        DayOfWeek.MONDAY,
        Duration.ofMillis(1500),
        Period.ofDays(2),
        new Date(5),
        Locale.CANADA_FRENCH,
        Currency.getInstance("EUR"),
        Pattern.compile("a+"),
        Card.class,
        Optional.empty(),
        Optional.of(new Card(Suit.HEARTS, 1)),
        OptionalInt.of(1),
        OptionalLong.empty(),
        OptionalDouble.of(1),
        new AtomicBoolean(true),
        new AtomicInteger(1),
        new AtomicLong(2),
        new AtomicReference<>("a"),
        new AtomicIntegerArray(new int[] {1}),
        new LongAdder(),
        new StringBuilder("a"),
        BitSet.valueOf(new long[] {5}),
        new ArrayList<>(Arrays.asList(1, null)),
        new LinkedList<>(words),
        new ArrayDeque<>(words),
        new Vector<>(words),
        new Stack<>(),
        new PriorityQueue<>(words),
        new CopyOnWriteArrayList<>(words),
        new ConcurrentLinkedQueue<>(words),
        new LinkedBlockingQueue<>(words),
        new ArrayBlockingQueue<>(3, true, words),
        new HashSet<>(words),
        new LinkedHashSet<>(words),
        caseless,
        new ConcurrentSkipListSet<>(words),
        new HashMap<>(map),
        map,
        reversed,
        reversed.headMap("a"),
        new Hashtable<>(map),
        new ConcurrentHashMap<>(map),
        new ConcurrentSkipListMap<>(reversed),
        new EnumMap<>(Suit.class),
        new EnumMap<>(Map.of(Suit.HEARTS, 1)),
        EnumSet.noneOf(Suit.class),
        EnumSet.of(Suit.HEARTS),
        Arrays.asList("a", "b"),
        Collections.emptyList(),
        Collections.singleton(time),
        Collections.singletonMap("a", words),
        Collections.nCopies(3, "a"),
        Collections.unmodifiableList(new ArrayList<>(words)),
        Collections.unmodifiableSortedMap(reversed),
        Collections.synchronizedList(new ArrayList<>(words)),
        Collections.unmodifiableSet(EnumSet.allOf(Suit.class)),
        Collections.newSetFromMap(new LinkedHashMap<>()),
        new AbstractMap.SimpleEntry<>("a", 1),
        new Player("ann"),
        Timestamp.newBuilder().setSeconds(5).build(),
        Timestamp.newBuilder().setNanos(1),
        JsonNodeFactory.instance
            .objectNode()
            .put("z", 1L)
            .put("nan", Double.NaN)
            .put("a", "\ud83d")
            .putNull("n")
            .set(
                "list", JsonNodeFactory.instance.arrayNode().add(true).add(new BigDecimal("1.0"))));
  }

  private static void assertAreTheSamples(Object restored) {
    List<Object> samples = samples();
    assertThat((List<?>) restored).hasSameSizeAs(samples);
    for (int i = 0; i < samples.size(); i++) {
      assertThat(describe(((List<?>) restored).get(i))).isEqualTo(describe(samples.get(i)));
    }
  }

  private static String describe(Object value) {
    return (value == null ? null : value.getClass()) + Arrays.deepToString(new Object[] {value});
  }

  @Test
  void eachValueComesBackWithItsClassAndOrder() {
    assertAreTheSamples(copy(samples()));
  }

  @Test
  void theEncodingOfFormat2IsStillRead() throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("format-2.bin")) {
      assertAreTheSamples(snapshots().restore(ByteString.readFrom(fixture), OWNER));
    }
  }

  @Test
  void immutableCollectionsStayImmutable() {
    Stream.of(List.of(1, 2), Stream.of(1, null).toList(), Set.of("a", "b", "c", "d"))
        .forEach(
            original -> {
              Collection<?> back = copy(original);
              assertThat(back).isEqualTo(original);
              assertThatThrownBy(back::clear).isInstanceOf(UnsupportedOperationException.class);
            });
    List<Object> others =
        List.of(
            Map.of("a", 1, "b", 2),
            Map.entry("a", 1),
            new ArrayList<>(List.of(1, 2)).subList(1, 2),
            ByteString.copyFromUtf8("a"));
    assertThat(copy(others)).isEqualTo(others);
  }

  @Test
  void aLinkedMapKeepsItsOrderOfAccess() {
    Map<String, Integer> back = copy(new LinkedHashMap<>(4, 0.75f, true));
    Stream.of("a", "b", "a").forEach(key -> back.put(key, 1));
    assertThat(back.keySet()).containsExactly("b", "a");
  }

  @Test
  void aSeededRandomGoesOnWhereItWas() {
    Random random = new Random(7);
    random.nextGaussian();
    Random back = copy(random);
    assertThat(List.of(back.nextGaussian(), back.nextLong()))
        .isEqualTo(List.of(random.nextGaussian(), random.nextLong()));
  }

  @Test
  void damageIsRefusedOrHarmless() {
    byte[] whole = save(samples()).toByteArray();
    Snapshots snapshots = snapshots();
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      byte[] damaged =
          Arrays.copyOf(whole, i % 10 == 0 ? random.nextInt(1, whole.length) : whole.length);
      int at = random.nextInt(damaged.length);
      Arrays.fill(damaged, at, Math.min(damaged.length, at + 1 + i % 4), (byte) random.nextInt());
      try {
        snapshots.restore(ByteString.copyFrom(damaged), OWNER);
      } catch (SnapshotException expected) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void aSnapshotCannotNameTheRestOfTheJdk() {
    String bytes = save(List.of(Float.class)).toString(ISO_8859_1);
    ByteString forged = ByteString.copyFrom(bytes.replace("lang.Floa", "net.Socke"), ISO_8859_1);
    assertThatThrownBy(() -> snapshots().restore(forged, OWNER))
        .hasMessageContaining("can't use the class java.net.Socket");
  }

  @Test
  void tooManyObjectsAreRefused() {
    Snapshots small = new Snapshots(getClass().getClassLoader(), 100);
    List<Card> cards = new ArrayList<>(Stream.generate(() -> new Card(null, 1)).limit(99).toList());
    assertThat(small.restore(small.save(cards, OWNER).bytes(), OWNER)).isEqualTo(cards);
    cards.add(new Card(null, 1));
    assertThatThrownBy(() -> small.save(cards, OWNER)).hasMessageContaining("at most 100 objects");
  }
}
