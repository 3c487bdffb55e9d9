package dev.tactus.lua.vm;

import static dev.tactus.lua.vm.Packed.CALLBACK;
import static dev.tactus.lua.vm.Packed.EMPTY_ARRAY;
import static dev.tactus.lua.vm.Packed.FALSE;
import static dev.tactus.lua.vm.Packed.FLOAT;
import static dev.tactus.lua.vm.Packed.INTEGER;
import static dev.tactus.lua.vm.Packed.NIL;
import static dev.tactus.lua.vm.Packed.SHORT_STRING;
import static dev.tactus.lua.vm.Packed.SMALL_INTEGER;
import static dev.tactus.lua.vm.Packed.STRING;
import static dev.tactus.lua.vm.Packed.TABLE;
import static dev.tactus.lua.vm.Packed.TRUE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.spi.Rounding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@code showing.lua} has packed as maps, lists and scalars, and repairs what JSON can't
 * hold. Equal tables of scalars become one immutable instance, which Tactus captures only once.
 */
public final class ShownReader {
  private record FlatTable(ByteString bytes, @Nullable Rounding precision) {}

  private final Map<String, Rounding> precisions;
  private final Consumer<String> onRepair;
  private Map<FlatTable, Object> current = new HashMap<>();
  private Map<FlatTable, Object> previous = Map.of();
  private String lastKey = "";

  /** {@code precisions} are by the names of fields, and cover all that is inside those. */
  public ShownReader(Map<String, Rounding> precisions, Consumer<String> onRepair) {
    this.precisions = precisions;
    this.onRepair = onRepair;
  }

  /** Forgets the tables that haven't been read since the call before. */
  public void forgetUnused() {
    previous = current;
    current = new HashMap<>();
  }

  /** Null for nil. */
  public @Nullable Object read(byte[] packed) {
    return read(ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN), null);
  }

  private @Nullable Object read(ByteBuffer in, @Nullable Rounding precision) {
    int tag = Byte.toUnsignedInt(in.get());
    if (tag >= SMALL_INTEGER) {
      return tag >= SHORT_STRING ? readText(in, tag - SHORT_STRING) : (long) tag - SMALL_INTEGER;
    }
    return switch (tag) {
      case NIL -> null;
      case FALSE, TRUE -> tag == TRUE;
      case INTEGER -> in.getLong();
      case FLOAT -> precision == null ? in.getDouble() : precision.apply(in.getDouble());
      case STRING -> readText(in, in.getInt());
      case TABLE -> readOrFindTable(in, precision);
      case EMPTY_ARRAY -> List.of();
      case CALLBACK -> readCut(in);
      default -> throw new IllegalArgumentException("no packed value has the tag " + tag);
    };
  }

  /** {@code showing.lua} puts a callback in place of a cycle. */
  private JsonNode readCut(ByteBuffer in) {
    in.getLong();
    onRepair.accept("a cycle or too deep a table at '" + lastKey + "', which is sent as null");
    return NullNode.getInstance();
  }

  private static String readText(ByteBuffer in, int length) {
    ByteString bytes = take(in, in.position() + length);
    return bytes.isValidUtf8() ? bytes.toStringUtf8() : textOf(bytes);
  }

  private static ByteString take(ByteBuffer in, int end) {
    int start = in.position();
    return UnsafeByteOperations.unsafeWrap(
        in.position(end).array(), in.arrayOffset() + start, end - start);
  }

  /** A broken character becomes a lone surrogate, which Tactus repairs and logs by its field. */
  static String textOf(ByteString bytes) {
    try {
      return UTF_8
          .newDecoder()
          .onMalformedInput(CodingErrorAction.REPLACE)
          .replaceWith("\uD800")
          .decode(bytes.asReadOnlyByteBuffer())
          .toString();
    } catch (CharacterCodingException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private Object readOrFindTable(ByteBuffer in, @Nullable Rounding precision) {
    int start = in.position();
    int end = endOfFlatTable(in);
    if (end < 0) {
      return readTable(in, precision);
    }
    FlatTable key = new FlatTable(take(in, end), precision);
    Object table = current.get(key);
    if (table == null) {
      table = previous.get(key);
      if (table == null) {
        Object read = readTable(in.position(start), precision);
        table = read instanceof Map<?, ?> map ? Map.copyOf(map) : List.copyOf((List<?>) read);
      }
      current.put(key, table);
    }
    return table;
  }

  /** Returns -1 if the table has another inside it. */
  private static int endOfFlatTable(ByteBuffer in) {
    int at = in.position();
    for (int nils = 0; nils < 2; ) {
      int tag = Byte.toUnsignedInt(in.get(at++));
      switch (tag) {
        case NIL -> nils++;
        case INTEGER, FLOAT -> at += Long.BYTES;
        case STRING -> at += Integer.BYTES + in.getInt(at);
        case TABLE, CALLBACK -> {
          return -1;
        }
        default -> at += Math.max(0, tag - SHORT_STRING);
      }
    }
    return at;
  }

  /**
   * A table of items alone is a list. Any other is a map, whose keys are all integers or all text.
   */
  private Object readTable(ByteBuffer in, @Nullable Rounding precision) {
    List<Object> items = new ArrayList<>();
    for (Object item = read(in, precision); item != null; item = read(in, precision)) {
      items.add(item);
    }
    Map<Long, Object> numbered = new TreeMap<>();
    Map<String, Object> named = new TreeMap<>();
    for (Object key = read(in, null); key != null; key = read(in, null)) {
      if (key instanceof Long number) {
        numbered.put(number, requireNonNull(read(in, precision)));
      } else {
        String name = key instanceof String text ? text : describe(key);
        lastKey = name;
        put(named, name, requireNonNull(read(in, precisions.getOrDefault(name, precision))));
      }
    }
    if (numbered.isEmpty() && named.isEmpty() && !items.isEmpty()) {
      return items;
    }
    for (int i = 0; i < items.size(); i++) {
      numbered.put(i + 1L, items.get(i));
    }
    if (named.isEmpty()) {
      return numbered;
    }
    numbered.forEach((number, value) -> put(named, number.toString(), value));
    return named;
  }

  private void put(Map<String, Object> named, String name, Object value) {
    Object other = named.put(name, value);
    if (other != null) {
      onRepair.accept("keys that are equal as JSON, of which one is sent");
      // The keys were packed in an order that differs from one VM to the next.
      named.put(name, describe(value).compareTo(describe(other)) < 0 ? value : other);
    }
  }

  /** A value as text that is the same in every run. */
  private static String describe(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(field -> describe(field.getKey()) + ":" + describe(field.getValue()))
          .sorted()
          .collect(Collectors.joining(",", "{", "}"));
    } else if (value instanceof List<?> list) {
      return list.stream().map(ShownReader::describe).collect(Collectors.joining(",", "[", "]"));
    }
    return value instanceof String text ? '"' + text + '"' : value.toString();
  }
}
