package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a value's JSON reads back as that value, and names the first field that doesn't. */
final class ReadBack {
  private final ObjectMapper mapper;
  private final ValueWriter writer;
  private final SerializerProvider serializers;
  private final Deque<String> path = new ArrayDeque<>();

  /** The objects being compared. With Jackson's object ids, a value may have a cycle. */
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());

  private final String name;

  private ReadBack(ObjectMapper mapper, ValueWriter writer, String name) {
    this.mapper = mapper;
    this.writer = writer;
    this.serializers = mapper.getSerializerProviderInstance();
    this.name = name;
  }

  /** The value's JSON, if a reader of {@code type} gets the value from it. */
  static Json write(ObjectMapper mapper, ValueWriter writer, Object value, Class<?> type) {
    Json json = writer.writeExactly(value);
    ReadBack check = new ReadBack(mapper, writer, ValueWriter.nameOf(value));
    if (isUntyped(value) || value instanceof Enum || type == Object.class) {
      check.checkAlone(value);
    } else {
      check.check(value, json, type);
    }
    return json;
  }

  /** Whether the class doesn't say what it holds, as with a {@code List}. Its reader will. */
  private static boolean isUntyped(Object value) {
    return value instanceof Collection
        || value instanceof Map
        || value instanceof Optional
        || value instanceof Map.Entry
        || value.getClass() == Object[].class;
  }

  /** Checks a value that has no declared type against its own class. */
  private void checkAlone(@Nullable Object value) {
    if (value == null || value instanceof String || value instanceof Enum) {
      return;
    }
    if (!isUntyped(value)) {
      check(value, writer.writeExactly(value), value.getClass());
      return;
    }
    require(comparatorOf(value) == null, "would lose its comparator");
    Set<Class<?>> untagged = new HashSet<>();
    List<?> parts = partsOf(value);
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      path.addLast(stepTo(value, part, i));
      checkAlone(part);
      if (value instanceof Collection
          && part != null
          && serializerOf(part) instanceof BeanSerializerBase bean
          && !isTagged(bean)) {
        untagged.add(part.getClass());
        require(untagged.size() == 1, "is of another class than the rest; make their type sealed");
      }
      path.removeLast();
    }
  }

  private static String stepTo(Object container, @Nullable Object part, int index) {
    if (container instanceof Map.Entry || container instanceof Optional) {
      return "";
    }
    return container instanceof Map ? "." + keyOf(part) : "[" + index + "]";
  }

  private static boolean isTagged(BeanSerializerBase bean) {
    return bean.properties().hasNext()
        && bean.properties().next().getName().equals(SealedTypes.TAG);
  }

  private void check(Object value, Json json, Class<?> type) {
    if (Mappers.isOfJdk(type) && !Modifier.isPublic(type.getModifiers())) {
      return; // It is read as a public type, such as ZoneId, which isn't known here.
    }
    Object read;
    try {
      read =
          mapper
              .readerFor(value instanceof JsonNode ? JsonNode.class : type)
              .readValue(json.json());
    } catch (IOException unreadable) {
      String why =
          unreadable instanceof InvalidDefinitionException
              ? "use a record, a sealed type, or a class with a constructor without arguments"
              : unreadable instanceof JsonProcessingException misfit
                  ? misfit.getOriginalMessage()
                  : unreadable.toString();
      throw refusal(FieldPath.of(unreadable) + " can't be read back: " + why, unreadable);
    }
    compare(value, read);
  }

  private void compare(@Nullable Object put, @Nullable Object read) {
    if (put == null) {
      require(read == null || isNothing(read), "is null, and wouldn't come back as that");
    } else if (read == null) {
      throw refusal(" would come back as null", null);
    } else if (put instanceof JsonNode tree && read instanceof JsonNode other) {
      require(tree.equals(ReadBack::compareLeaves, other), "would come back changed");
    } else if (put instanceof Number number && read instanceof Number other) {
      require(isSameNumber(number, other), "would come back as another number");
    } else if (isUntyped(put) || put instanceof Object[]) {
      compareParts(put, read);
    } else if (serializerOf(put) instanceof BeanSerializerBase bean) {
      requireClass(put.getClass() == read.getClass(), put, read);
      require(!hasHiddenState(put.getClass()) || put.equals(read), "isn't plain data");
      compareFields(bean, put, read);
    } else if (!Objects.deepEquals(put, read)) {
      // A class such as StringBuilder has no equals, so its JSON stands for it.
      requireClass(put.getClass() == read.getClass(), put, read);
      require(textOf(put).equals(textOf(read)), "would come back changed");
    }
  }

  /** The JDK's private fields, such as the seed of a {@code Random}, can't be written. */
  private static boolean hasHiddenState(Class<?> type) {
    return type != Object.class
        && type != Record.class
        && (Mappers.isOfJdk(type) || hasHiddenState(type.getSuperclass()));
  }

  /** A null collection reads as an empty one, as a missing field does. */
  private static boolean isNothing(Object read) {
    return (isUntyped(read) && partsOf(read).isEmpty())
        || read instanceof NullNode
        || List.of(OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty())
            .contains(read);
  }

  private void compareFields(BeanSerializerBase bean, Object put, Object read) {
    if (!open.add(put)) {
      return;
    }
    for (Iterator<PropertyWriter> fields = bean.properties(); fields.hasNext(); ) {
      if (fields.next() instanceof BeanPropertyWriter field && !field.isVirtual()) {
        path.addLast("." + field.getName());
        compare(field.getMember().getValue(put), field.getMember().getValue(read));
        path.removeLast();
      }
    }
    open.remove(put);
  }

  private void compareParts(Object put, Object read) {
    requireClass(shapeOf(put) == shapeOf(read), put, read);
    require(comparatorOf(put) == comparatorOf(read), "would lose its comparator");
    // A library's own map or set may well be hashed.
    boolean keepsOrder =
        !(put instanceof Map || put instanceof Set)
            || (Ordering.hasOrder(put)
                && Ordering.hasOrder(read)
                && Mappers.isOfJdk(read.getClass()));
    List<?> parts = inOrder(put, keepsOrder);
    List<?> readParts = inOrder(read, keepsOrder);
    require(parts.size() == readParts.size(), "would come back with another size");
    for (int i = 0; i < parts.size(); i++) {
      path.addLast(stepTo(put, parts.get(i), i));
      compare(parts.get(i), readParts.get(i));
      path.removeLast();
    }
  }

  /** The parts in their own order, or else in that of their JSON. */
  private List<?> inOrder(Object container, boolean keepsOrder) {
    if (keepsOrder) {
      return partsOf(container);
    }
    return partsOf(container).stream()
        .map(part -> new AbstractMap.SimpleEntry<>(textOf(keyOf(part)), part))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static @Nullable Object keyOf(@Nullable Object part) {
    return part instanceof Map.Entry<?, ?> entry ? entry.getKey() : part;
  }

  private static List<?> partsOf(Object container) {
    if (container instanceof Map<?, ?> map) {
      return map.entrySet().stream().map(entry -> new AbstractMap.SimpleEntry<>(entry)).toList();
    } else if (container instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    } else if (container instanceof Optional<?> maybe) {
      return maybe.stream().toList();
    }
    return container instanceof Object[] array
        ? Arrays.asList(array)
        : new ArrayList<>((Collection<?>) container);
  }

  /** What must be kept of a container's class. Any list may stand for any other. */
  private static Class<?> shapeOf(Object container) {
    return Stream.of(
            Map.class,
            Set.class,
            PriorityQueue.class,
            PriorityBlockingQueue.class,
            Collection.class,
            Map.Entry.class)
        .filter(shape -> shape.isInstance(container))
        .findFirst()
        .orElse(container.getClass());
  }

  /** The class of a sorted container's comparator; null for the natural order, or for none. */
  private static @Nullable Class<?> comparatorOf(Object container) {
    Comparator<?> order = null;
    if (container instanceof SortedMap<?, ?> map) {
      order = map.comparator();
    } else if (container instanceof SortedSet<?> set) {
      order = set.comparator();
    } else if (container instanceof PriorityQueue<?> queue) {
      order = queue.comparator();
    } else if (container instanceof PriorityBlockingQueue<?> queue) {
      order = queue.comparator();
    }
    return order == null || order.equals(Comparator.naturalOrder()) ? null : order.getClass();
  }

  private static int compareLeaves(JsonNode put, JsonNode read) {
    boolean isSame =
        put.isNumber()
            ? read.isNumber() && isSameNumber(put.numberValue(), read.numberValue())
            : put.asText().equals(read.asText());
    return isSame ? 0 : 1;
  }

  /** Where no type is declared, JSON keeps a number's value but not its class. */
  private static boolean isSameNumber(Number put, Number read) {
    return put.equals(read)
        || (Double.isFinite(read.doubleValue())
            && (put.getClass() == Float.class
                ? put.equals(read.floatValue())
                : new BigDecimal(put.toString()).compareTo(new BigDecimal(read.toString())) == 0));
  }

  private JsonSerializer<Object> serializerOf(Object value) {
    try {
      return serializers.findValueSerializer(value.getClass());
    } catch (JsonMappingException impossible) {
      throw new UncheckedIOException(impossible); // The value has just been written.
    }
  }

  private String textOf(@Nullable Object value) {
    return value == null ? "null" : writer.writeExactly(value).toString();
  }

  private void requireClass(boolean isSame, Object put, Object read) {
    if (!isSame) {
      throw refusal(
          " is a %s, and would come back as a %s; declare it as that, or make its type sealed"
              .formatted(put.getClass().getSimpleName(), read.getClass().getSimpleName()),
          null);
    }
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw refusal(" " + otherwise, null);
    }
  }

  private BadValueException refusal(String rest, @Nullable Throwable cause) {
    return new BadValueException(name + String.join("", path) + rest, cause);
  }
}
