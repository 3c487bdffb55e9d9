package dev.tactus.lua.vm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.regex.Pattern;

/** A table as a JSON object, which remembers which of its names are numbers in Lua. */
@SuppressWarnings("unchecked") // ObjectNode's own deepCopy is.
public final class NumberKeyedTable extends ObjectNode {
  private static final long serialVersionUID = 1;
  private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,17}");

  final transient Collection<String> numberKeys;

  NumberKeyedTable(Collection<String> numberKeys) {
    super(JsonNodeFactory.instance);
    this.numberKeys = numberKeys;
  }

  /** A copy in which each key that is written as a whole number is that number in Lua. */
  public static JsonNode withWholeKeys(JsonNode value) {
    if (value.isArray()) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(value.valueStream().map(NumberKeyedTable::withWholeKeys).toList());
    }
    if (!value.isObject()) {
      return value;
    }
    NumberKeyedTable table = new NumberKeyedTable(new HashSet<>());
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      table.set(field.getKey(), withWholeKeys(field.getValue()));
      if (WHOLE.matcher(field.getKey()).matches()) {
        table.numberKeys.add(field.getKey());
      }
    }
    return table;
  }
}
