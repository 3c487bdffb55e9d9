package dev.tactus.lua.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Values as {@code pack.lua} has them: each is a tag and then its bytes, little-endian. A table is
 * its items, a nil, its other keys and values, and a nil. Small integers and the lengths of short
 * strings are in the tag.
 *
 * <p>In Java they are JSON trees, in which a string that isn't UTF-8 is binary.
 */
public final class Packed {
  static final int NIL = 0;
  static final int FALSE = 1;
  static final int TRUE = 2;
  static final int INTEGER = 3;
  static final int FLOAT = 4;
  static final int STRING = 5;
  static final int TABLE = 6;
  static final int EMPTY_ARRAY = 7;
  private static final int CALLBACK = 8;
  static final int SMALL_INTEGER = 16;
  static final int SHORT_STRING = 128;
  private static final int MAX_DEPTH = 100;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** For the classes of this plugin, of Tactus and of the JDK. A binding has its own. */
  static final ObjectMapper MAPPER = newMapper();

  private Packed() {}

  /** Converts between trees and plain data. */
  static ObjectMapper newMapper() {
    return JsonMapper.builder()
        .typeFactory(TypeFactory.createDefaultInstance())
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .build();
  }

  /** Packs plain data, each as one value. */
  public static ByteString of(@Nullable Object... values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object value : values) {
      Object present = value instanceof Optional<?> maybe ? maybe.orElse(null) : value;
      write(out, treeOf(present));
    }
    return ByteString.copyFrom(out.toByteArray());
  }

  private static JsonNode treeOf(@Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof JsonNode tree) {
      return tree;
    } else if (value instanceof String text) {
      return NODES.textNode(text);
    } else if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    }
    return value instanceof Long number
        ? NODES.numberNode(number.longValue())
        : MAPPER.valueToTree(value);
  }

  private static void write(ByteArrayOutputStream out, JsonNode value) {
    if (value.isBoolean()) {
      out.write(value.booleanValue() ? TRUE : FALSE);
    } else if (value.isIntegralNumber() && value.canConvertToLong()) {
      writeNumber(out, INTEGER, value.longValue(), Long.BYTES);
    } else if (value.isNumber()) {
      writeNumber(out, FLOAT, Double.doubleToRawLongBits(value.doubleValue()), Long.BYTES);
    } else if (value.isTextual()) {
      writeString(out, value.textValue().getBytes(UTF_8));
    } else if (value instanceof BinaryNode binary) {
      writeString(out, binary.binaryValue());
    } else if (value.isArray() && value.isEmpty()) {
      out.write(EMPTY_ARRAY);
    } else if (value.isContainerNode()) {
      writeTable(out, value);
    } else {
      out.write(NIL);
    }
  }

  /**
   * A nil ends a table's list part, so the items after a null are written with their indices as
   * keys.
   */
  private static void writeTable(ByteArrayOutputStream out, JsonNode table) {
    out.write(TABLE);
    int items = 0;
    while (table.hasNonNull(items)) {
      write(out, table.get(items++));
    }
    out.write(NIL);
    for (int i = items; table.isArray() && i < table.size(); i++) {
      writeNumber(out, INTEGER, i + 1L, Long.BYTES);
      write(out, table.get(i));
    }
    for (Map.Entry<String, JsonNode> field : table.properties()) {
      writeString(out, field.getKey().getBytes(UTF_8));
      write(out, field.getValue());
    }
    out.write(NIL);
  }

  private static void writeString(ByteArrayOutputStream out, byte[] bytes) {
    writeNumber(out, STRING, bytes.length, Integer.BYTES);
    out.writeBytes(bytes);
  }

  private static void writeNumber(ByteArrayOutputStream out, int tag, long bits, int size) {
    out.write(tag);
    for (int i = 0; i < size; i++) {
      out.write((int) (bits >>> (i * Byte.SIZE)));
    }
  }

  /** A script can send any bytes, so this may throw {@link IllegalArgumentException}. */
  public static List<JsonNode> read(ByteString bytes) {
    ByteBuffer in = bytes.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    List<JsonNode> values = new ArrayList<>();
    try {
      while (in.hasRemaining()) {
        values.add(read(in, 0));
      }
    } catch (BufferUnderflowException cutShort) {
      throw notPacked();
    }
    return values;
  }

  private static JsonNode read(ByteBuffer in, int depth) {
    int tag = Byte.toUnsignedInt(in.get());
    if (tag >= SMALL_INTEGER) {
      return tag >= SHORT_STRING
          ? readString(in, tag - SHORT_STRING)
          : NODES.numberNode((long) tag - SMALL_INTEGER);
    }
    return switch (tag) {
      case NIL -> NODES.nullNode();
      case FALSE, TRUE -> NODES.booleanNode(tag == TRUE);
      case INTEGER -> NODES.numberNode(in.getLong());
      case FLOAT -> NODES.numberNode(in.getDouble());
      case STRING -> readString(in, in.getInt());
      case TABLE -> readTable(in, depth + 1);
      case EMPTY_ARRAY -> NODES.arrayNode();
      case CALLBACK -> new POJONode(in.getLong());
      default -> throw notPacked();
    };
  }

  private static JsonNode readString(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw notPacked();
    }
    ByteString bytes = ByteString.copyFrom(in, length);
    return bytes.isValidUtf8()
        ? new LuaString(bytes.toStringUtf8())
        : NODES.binaryNode(bytes.toByteArray());
  }

  /** A table of items alone is a list. Any other is an object, whose keys become text. */
  private static JsonNode readTable(ByteBuffer in, int depth) {
    if (depth > MAX_DEPTH) {
      throw notPacked();
    }
    ArrayNode items = NODES.arrayNode();
    for (JsonNode item = read(in, depth); !item.isNull(); item = read(in, depth)) {
      items.add(item);
    }
    Map<String, JsonNode> fields = new TreeMap<>();
    for (JsonNode key = read(in, depth); !key.isNull(); key = read(in, depth)) {
      if (!key.isTextual() && !key.isNumber()) {
        throw new IllegalArgumentException(
            "outside Lua, a table's keys must be numbers or UTF-8 strings");
      }
      put(fields, key.asText(), read(in, depth));
    }
    if (fields.isEmpty() && !items.isEmpty()) {
      return items;
    }
    for (int i = 0; i < items.size(); i++) {
      put(fields, Integer.toString(i + 1), items.get(i));
    }
    return NODES.objectNode().setAll(fields);
  }

  private static void put(Map<String, JsonNode> fields, String key, JsonNode value) {
    if (fields.put(key, value) != null) {
      throw new IllegalArgumentException(
          "a table has the key " + key + " both as a number and as a string");
    }
  }

  private static IllegalArgumentException notPacked() {
    return new IllegalArgumentException("these bytes are not packed values");
  }
}
