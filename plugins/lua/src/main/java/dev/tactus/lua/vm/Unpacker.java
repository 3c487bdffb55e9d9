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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.protobuf.ByteString;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@link Packed} values as JSON trees. */
final class Unpacker {
  private static final int MAX_DEPTH = 100;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final ByteBuffer in;

  private Unpacker(ByteString bytes) {
    this.in = bytes.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  static List<JsonNode> read(ByteString bytes) {
    Unpacker unpacker = new Unpacker(bytes);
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
      case CALLBACK -> new POJONode(in.getLong());
      default -> throw notPacked();
    };
  }

  private JsonNode readString(int length) {
    if (length < 0 || length > in.remaining()) {
      throw notPacked();
    }
    ByteString bytes = ByteString.copyFrom(in, length);
    return bytes.isValidUtf8()
        ? new LuaString(bytes.toStringUtf8())
        : NODES.binaryNode(bytes.toByteArray());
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

  private static String nameOf(JsonNode key) {
    if (!key.isTextual() && !key.isNumber()) {
      throw new IllegalArgumentException(
          "outside Lua, a table's keys must be numbers or UTF-8 strings");
    }
    return key.asText();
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
