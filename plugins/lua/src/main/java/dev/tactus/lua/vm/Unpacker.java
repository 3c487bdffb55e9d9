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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.protobuf.ByteString;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads {@link Packed} values as JSON trees. */
final class Unpacker {
  private static final int MAX_DEPTH = 100;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** {@code showing.lua} puts a callback with this id in place of a cycle. */
  private static final long CUT = 0;

  private final ByteBuffer in;

  /** Hears what is repaired in a value that a room shows. Null for any other, which is refused. */
  private final @Nullable Consumer<String> onRepair;

  private String lastKey = "";

  private Unpacker(ByteString bytes, @Nullable Consumer<String> onRepair) {
    this.in = bytes.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    this.onRepair = onRepair;
  }

  static List<JsonNode> read(ByteString bytes, @Nullable Consumer<String> onRepair) {
    Unpacker unpacker = new Unpacker(bytes, onRepair);
    List<JsonNode> values = new ArrayList<>();
    try {
      while (unpacker.in.hasRemaining()) {
        values.add(unpacker.read(0));
      }
    } catch (BufferUnderflowException cutShort) {
      throw notPacked();
    }
    return values;
  }

  private JsonNode read(int depth) {
    int tag = Byte.toUnsignedInt(in.get());
    if (tag >= SMALL_INTEGER) {
      return tag >= SHORT_STRING
          ? readString(tag - SHORT_STRING)
          : NODES.numberNode((long) tag - SMALL_INTEGER);
    }
    return switch (tag) {
      case NIL -> NODES.nullNode();
      case FALSE, TRUE -> NODES.booleanNode(tag == TRUE);
      case INTEGER -> NODES.numberNode(in.getLong());
      case FLOAT -> NODES.numberNode(in.getDouble());
      case STRING -> readString(in.getInt());
      case TABLE -> readTable(depth + 1);
      case EMPTY_ARRAY -> NODES.arrayNode();
      case CALLBACK -> readCallback(in.getLong());
      default -> throw notPacked();
    };
  }

  private JsonNode readCallback(long id) {
    if (id != CUT || onRepair == null) {
      return new POJONode(id);
    }
    onRepair.accept("a cycle or too deep a table at '" + lastKey + "', which is sent as null");
    return new POJONode(null); // A plain null would end the list that it is in.
  }

  private JsonNode readString(int length) {
    if (length < 0 || length > in.remaining()) {
      throw notPacked();
    }
    ByteString bytes = ByteString.copyFrom(in, length);
    if (bytes.isValidUtf8()) {
      return new LuaString(bytes.toStringUtf8());
    }
    return onRepair == null ? NODES.binaryNode(bytes.toByteArray()) : NODES.textNode(textOf(bytes));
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

  /** A table of items alone is a list. Any other is an object, whose keys become text. */
  private JsonNode readTable(int depth) {
    if (depth > MAX_DEPTH) {
      throw notPacked();
    }
    ArrayNode items = NODES.arrayNode();
    for (JsonNode item = read(depth); !item.isNull(); item = read(depth)) {
      items.add(item);
    }
    Map<String, JsonNode> fields = new TreeMap<>();
    List<String> numberKeys = new ArrayList<>();
    for (JsonNode key = read(depth); !key.isNull(); key = read(depth)) {
      String name = nameOf(key);
      if (key.isNumber()) {
        numberKeys.add(name);
      }
      lastKey = name;
      put(fields, name, read(depth));
    }
    if (fields.isEmpty() && !items.isEmpty()) {
      return items;
    }
    for (int i = 0; i < items.size(); i++) {
      String name = Integer.toString(i + 1);
      numberKeys.add(name);
      put(fields, name, items.get(i));
    }
    return (numberKeys.isEmpty() ? NODES.objectNode() : new NumberKeyedTable(numberKeys))
        .setAll(fields);
  }

  private String nameOf(JsonNode key) {
    if (key.isTextual() || key.isNumber()) {
      return key.asText();
    }
    if (onRepair == null) {
      throw new IllegalArgumentException(
          "outside Lua, a table's keys must be numbers or UTF-8 strings");
    }
    return key.toString();
  }

  private void put(Map<String, JsonNode> fields, String key, JsonNode value) {
    JsonNode other = fields.put(key, value);
    if (other == null) {
      return;
    }
    if (onRepair == null) {
      throw new IllegalArgumentException(
          "a table has the key " + key + " both as a number and as a string");
    }
    onRepair.accept("keys that are equal as JSON, of which one is sent");
    // The keys were packed in an order that differs from one VM to the next.
    fields.put(key, value.toString().compareTo(other.toString()) < 0 ? value : other);
  }

  private static IllegalArgumentException notPacked() {
    return new IllegalArgumentException("these bytes are not packed values");
  }
}
