package dev.tactus.core.snapshot;

import static dev.tactus.core.snapshot.SimpleShape.holder;
import static dev.tactus.core.snapshot.SimpleShape.immutable;
import static dev.tactus.core.snapshot.SimpleShape.mutable;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.ShortNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.tactus.core.mend.jdk.LinkedKeySet;
import dev.tactus.core.mend.jdk.RoomRandom;
import dev.tactus.core.mend.jdk.RoomSecureRandom;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The shapes of arrays and enums, and of the JDK's, Jackson's and protobuf's own classes. */
final class LibraryShapes {
  static final Shape LIST =
      immutable("list", List.class, list -> list.toArray(), parts -> Arrays.stream(parts).toList());

  // The JDK's own Set.of and Map.of. Mended code has them only with one element or none.
  static final Shape SET = immutable("set", Set.class, set -> set.toArray(), Set::of);
  static final Shape MAP =
      immutable("map", Map.class, LibraryShapes::partsOfMap, LibraryShapes::mapOf);

  static final Shape OPTIONAL =
      immutable(
          "optional",
          Optional.class,
          optional -> optional.stream().toArray(),
          parts -> Stream.of(parts).findFirst());

  /** The parts are the enum's class, and then the members. */
  static final Shape ENUM_SET =
      mutable("enum set", EnumSet.class, LibraryShapes::partsOfEnumSet, LibraryShapes::enumSetOf);

  /** A {@code Random} that draws from the match's stream has no state of its own. */
  static final Shape UNSEEDED =
      immutable("random", RoomRandom.class, random -> Node.NO_PARTS, parts -> new RoomRandom());

  // The live views of a map, which is their only part.
  static final Shape KEYS = view("keys", Set.class, Map::keySet);
  static final Shape VALUES = view("values", Collection.class, Map::values);
  static final Shape ENTRIES = view("entries", Set.class, Map::entrySet);

  /** Those that stand for each class of their type. */
  static final List<Shape> BY_TYPE =
      List.of(
          OPTIONAL,
          ENUM_SET,
          immutable(
              "logger",
              Logger.class,
              logger -> new Object[] {logger.getName()},
              parts -> LoggerFactory.getLogger((String) parts[0])),
          immutable(
              "bytes",
              ByteString.class,
              bytes -> new Object[] {bytes.toByteArray()},
              parts -> ByteString.copyFrom((byte[]) parts[0])),
          immutable(
              "key set",
              LinkedKeySet.class,
              keys -> new Object[] {keys.map(), keys.getMappedValue()},
              LibraryShapes::keySetOf),
          holder(
              ArrayNode.class,
              array -> array.valueStream().toArray(),
              parts -> JsonNodeFactory.instance.arrayNode(),
              (array, parts) -> {
                array.removeAll();
                Arrays.stream(parts).forEach(part -> array.add((JsonNode) part));
              }),
          holder(
              ObjectNode.class,
              object ->
                  object
                      .propertyStream()
                      .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                      .toArray(),
              parts -> JsonNodeFactory.instance.objectNode(),
              (object, parts) -> {
                for (int i = 0; i < parts.length; i += 2) {
                  object.set((String) parts[i], (JsonNode) parts[i + 1]);
                }
              }),
          json(TextNode.class, TextNode::textValue, value -> new TextNode((String) value)),
          json(
              BooleanNode.class,
              JsonNode::asBoolean,
              value -> BooleanNode.valueOf((Boolean) value)),
          json(ShortNode.class, JsonNode::shortValue, value -> new ShortNode((Short) value)),
          json(IntNode.class, JsonNode::intValue, value -> new IntNode((Integer) value)),
          json(LongNode.class, JsonNode::longValue, value -> new LongNode((Long) value)),
          json(FloatNode.class, JsonNode::floatValue, value -> new FloatNode((Float) value)),
          json(DoubleNode.class, JsonNode::doubleValue, value -> new DoubleNode((Double) value)),
          json(
              BigIntegerNode.class,
              JsonNode::bigIntegerValue,
              value -> new BigIntegerNode((BigInteger) value)),
          json(
              DecimalNode.class,
              JsonNode::decimalValue,
              value -> new DecimalNode((BigDecimal) value)),
          json(BinaryNode.class, BinaryNode::binaryValue, value -> new BinaryNode((byte[]) value)),
          json(NullNode.class, node -> true, value -> NullNode.getInstance()),
          json(MissingNode.class, node -> true, value -> MissingNode.getInstance()));

  /** Those of exactly one class, since a subclass may have more state. */
  static final List<Shape> BY_CLASS =
      List.of(
          holder(
              AtomicReference.class,
              reference -> new Object[] {reference.get()},
              parts -> new AtomicReference<>(),
              LibraryShapes::set),
          immutable(
              "secure random",
              RoomSecureRandom.class,
              random -> Node.NO_PARTS,
              parts -> new RoomSecureRandom()));

  private LibraryShapes() {}

  static Shape ofArray(Class<? extends Object[]> type) {
    return holder(
        type,
        array -> Arrays.copyOf(array, array.length, Object[].class),
        parts -> Array.newInstance(type.getComponentType(), parts.length),
        (array, parts) -> System.arraycopy(parts, 0, array, 0, parts.length));
  }

  static Shape ofEnum(Class<?> type) {
    return immutable(
        type.getName(),
        type,
        constant -> new Object[] {((Enum<?>) constant).name()},
        parts ->
            Stream.of(type.getEnumConstants())
                .filter(constant -> ((Enum<?>) constant).name().equals(parts[0]))
                .findFirst()
                .orElseThrow(
                    () -> new SnapshotException(type.getName() + " has no constant " + parts[0])));
  }

  static Shape ofLiteral(Class<?> type) {
    return mutable(
        type.getName(), type, value -> new Object[] {value}, parts -> requireNonNull(parts[0]));
  }

  /** A generated message, or its builder. */
  static Shape ofProtobuf(Class<?> type) {
    boolean isBuilder = MessageLite.Builder.class.isAssignableFrom(type);
    return immutable(
        type.getName(),
        type,
        value -> {
          MessageLite message =
              isBuilder ? ((MessageLite.Builder) value).buildPartial() : (MessageLite) value;
          return new Object[] {message.toByteArray()};
        },
        parts -> {
          Class<?> message = isBuilder ? type.getDeclaringClass() : type;
          MessageLite.Builder builder =
              (MessageLite.Builder) message.getMethod("newBuilder").invoke(null);
          builder.mergeFrom((byte[]) parts[0]);
          return isBuilder ? builder : builder.buildPartial();
        });
  }

  private static <T> Shape json(
      Class<T> type, Function<T, Object> value, Function<Object, Object> maker) {
    return immutable(
        type.getName(),
        type,
        node -> new Object[] {value.apply(node)},
        parts -> maker.apply(requireNonNull(parts[0])));
  }

  private static Shape view(String name, Class<?> type, Function<Map<?, ?>, Object> ofMap) {
    return immutable(
        name,
        type,
        view -> Node.NO_PARTS,
        parts -> ofMap.apply((Map<?, ?>) requireNonNull(parts[0])));
  }

  private static Object[] partsOfMap(Map<?, ?> map) {
    return map.entrySet().stream()
        .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
        .toArray();
  }

  private static Object mapOf(@Nullable Object[] parts) {
    return Map.ofEntries(
        IntStream.range(0, parts.length / 2)
            .mapToObj(
                i -> Map.entry(requireNonNull(parts[2 * i]), requireNonNull(parts[2 * i + 1])))
            .toArray(Map.Entry<?, ?>[]::new));
  }

  private static Object[] partsOfEnumSet(EnumSet<?> set) {
    Enum<?> any = (set.isEmpty() ? EnumSet.complementOf(set) : set).iterator().next();
    List<Object> parts = new ArrayList<>(set);
    parts.add(0, any.getDeclaringClass());
    return parts.toArray();
  }

  @SuppressWarnings("unchecked") // EnumSet checks the class, and each member against it.
  private static <E extends Enum<E>> Object enumSetOf(@Nullable Object[] parts) {
    EnumSet<E> set = EnumSet.noneOf((Class<E>) requireNonNull(parts[0]));
    Arrays.stream(parts, 1, parts.length).forEach(member -> set.add((E) member));
    return set;
  }

  @SuppressWarnings("unchecked") // The value was saved with this map.
  private static Object keySetOf(@Nullable Object[] parts) {
    Map<?, Object> map = (Map<?, Object>) requireNonNull(parts[0]);
    return map instanceof ConcurrentHashMap<?, Object> concurrent
        ? LinkedKeySet.keySet(concurrent, parts[1])
        : map.keySet();
  }

  @SuppressWarnings("unchecked") // The value was saved with this reference.
  private static void set(AtomicReference<?> reference, @Nullable Object[] parts) {
    ((AtomicReference<@Nullable Object>) reference).set(parts[0]);
  }
}
