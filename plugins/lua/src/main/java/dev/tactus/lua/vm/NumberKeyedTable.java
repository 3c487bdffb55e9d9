package dev.tactus.lua.vm;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;

/** A table as a JSON object, which remembers which of its names are numbers in Lua. */
@SuppressWarnings("unchecked") // ObjectNode's own deepCopy is.
final class NumberKeyedTable extends ObjectNode {
  private static final long serialVersionUID = 1;

  final transient Collection<String> numberKeys;

  NumberKeyedTable(Collection<String> numberKeys) {
    super(JsonNodeFactory.instance);
    this.numberKeys = numberKeys;
  }
}
