package dev.tactus.lua.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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
  static final int CALLBACK = 8;
  static final int SMALL_INTEGER = 16;
  static final int SHORT_STRING = 128;
  private static final Logger LOG = LoggerFactory.getLogger("lua");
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
      if (value.isIntegralNumber()) {
        LOG.warn("A script is given a whole number beyond 64 bits, as the nearest float");
      }
      writeNumber(out, FLOAT, Double.doubleToRawLongBits(value.doubleValue()), Long.BYTES);
    } else if (value.isTextual()) {
      writeText(out, value.textValue());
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
      String key = field.getKey();
      if (table instanceof NumberKeyedTable numbered && numbered.numberKeys.contains(key)) {
        write(
            out,
            key.matches("-?\\d+")
                ? NODES.numberNode(Long.parseLong(key))
                : NODES.numberNode(Double.parseDouble(key)));
      } else {
        writeText(out, key);
      }
      write(out, field.getValue());
    }
    out.write(NIL);
  }

  private static void writeText(ByteArrayOutputStream out, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        warnIfBroken(text);
        break;
      }
    }
    writeString(out, text.getBytes(UTF_8));
  }

  private static void warnIfBroken(String text) {
    if (!UTF_8.newEncoder().canEncode(text)) {
      LOG.warn("A script is given text with half of a surrogate pair, as a question mark");
    }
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
    return Unpacker.read(bytes);
  }
}
