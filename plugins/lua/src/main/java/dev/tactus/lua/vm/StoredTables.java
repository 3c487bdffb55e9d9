package dev.tactus.lua.vm;

import static dev.tactus.spi.lua.LuaValue.NUMBER_KEYS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;

/** Keeps in a stored value what would be lost between a table and JSON. */
public final class StoredTables {
  private StoredTables() {}

  /** Has each of a script's tables list the keys that are numbers, in one more field. */
  public static JsonNode toStore(JsonNode value) {
    value.forEach(StoredTables::toStore);
    if (value.has(NUMBER_KEYS)) {
      throw new IllegalArgumentException("the store keeps the key " + NUMBER_KEYS + " for itself");
    }
    if (value instanceof NumberKeyedTable table) {
      table.numberKeys.stream().sorted().forEach(table.putArray(NUMBER_KEYS)::add);
    }
    return value;
  }

  /** The reverse of {@link #toStore}. It changes its argument. */
  public static JsonNode fromStore(JsonNode value) {
    if (value instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, fromStore(list.get(i)));
      }
    } else if (value instanceof ObjectNode object) {
      JsonNode numbers = object.remove(NUMBER_KEYS);
      object.properties().forEach(field -> field.setValue(fromStore(field.getValue())));
      if (numbers != null) {
        return new NumberKeyedTable(
                numbers.valueStream().map(JsonNode::asText).collect(Collectors.toSet()))
            .setAll(object);
      }
    }
    return value;
  }

  /** A table has no order, so an update's result gets that of the maps which it replaces. */
  public static JsonNode inOrderOf(JsonNode old, JsonNode value) {
    if (value instanceof ObjectNode object) {
      ObjectNode unplaced = object.objectNode().setAll(object);
      object.removeAll();
      old.propertyStream()
          .filter(field -> unplaced.has(field.getKey()))
          .forEach(
              field ->
                  object.set(
                      field.getKey(),
                      inOrderOf(field.getValue(), unplaced.remove(field.getKey()))));
      object.setAll(unplaced);
    } else {
      for (int i = 0; i < value.size(); i++) {
        inOrderOf(old.path(i), value.get(i));
      }
    }
    return value;
  }
}
