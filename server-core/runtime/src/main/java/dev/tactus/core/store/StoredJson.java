package dev.tactus.core.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import java.util.Collection;

/** Reads stored text as a tree that can be written back with no digit lost. */
final class StoredJson {
  private static final ObjectReader EXACT =
      new ObjectMapper()
          .reader()
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

  private StoredJson() {}

  static JsonNode tree(String json) {
    try {
      return EXACT.readTree(json);
    } catch (JsonProcessingException broken) {
      throw new IllegalStateException("a stored value is not JSON", broken);
    }
  }

  /** What an update of this type starts from when there is no value. */
  static String blank(Class<?> type) {
    if (type == Boolean.class || type == boolean.class) {
      return "false";
    }
    if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
      return "0";
    }
    if (type.isArray() || Collection.class.isAssignableFrom(type)) {
      return "[]";
    }
    return type == String.class ? "\"\"" : "{}";
  }
}
