package dev.tactus.spi.lua;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;

/**
 * A script's value as a payload. The receiver reads it straight from the tree, which the sender
 * gives up: a Lua string is both text and bytes, and JSON text would have to choose.
 */
public record LuaValue(@JsonValue JsonNode tree) {
  /** The field in which a stored table lists its keys that are numbers. Java's types skip it. */
  public static final String NUMBER_KEYS = "@lua_number_keys";
}
