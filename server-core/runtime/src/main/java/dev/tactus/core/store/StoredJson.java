package dev.tactus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.core.value.Values;
import dev.tactus.spi.lua.LuaValue;
import java.util.Collection;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The JSON that the store holds. */
final class StoredJson {
  private static final ObjectReader EXACT =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build())
                  .build())
          .reader()
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

  private StoredJson() {}

  /** Applies an update to {@code old}, which was read from {@code stored}. */
  static <T> Json updated(
      Values values, String stored, T old, Class<T> type, UnaryOperator<T> change) {
    Supplier<T> changed = () -> requireNonNull(change.apply(old), "an update gave null");
    if (values.format() == RecordFormat.V1) {
      JsonNode known = tree(values.encodeCanonically(old).toString());
      JsonNode wanted = tree(values.encodeCanonically(changed.get()).toString());
      return values.encodeCanonically(Format1Fields.keep(tree(stored), known, wanted));
    }
    boolean knowsAll = old instanceof JsonNode || stored.equals(values.trace(old, null).toString());
    UnknownFields unknown = knowsAll ? null : new UnknownFields(values, stored, old);
    T value = changed.get();
    Json checked = values.encodeExactly(value, type);
    return unknown == null ? checked : values.encode(unknown.addTo(value));
  }

  /** Stored text, without the fields that only a script can use, unless a tree is wanted. */
  static Json toRead(Values values, String stored, Class<?> type) {
    if (type == JsonNode.class || !stored.contains(LuaValue.NUMBER_KEYS)) {
      return new Json(stored.getBytes(UTF_8));
    }
    JsonNode tree = tree(stored);
    dropNumberKeys(tree);
    return values.encode(tree);
  }

  private static void dropNumberKeys(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.remove(LuaValue.NUMBER_KEYS);
    }
    value.forEach(StoredJson::dropNumberKeys);
  }

  /** Reads text as a tree that can be written back with no digit lost. */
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
