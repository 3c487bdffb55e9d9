package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.tactus.core.value.Encoding.Audience;
import dev.tactus.spi.Rounding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one generation's values, and logs each field that won't arrive as it is, once. */
final class ValueWriter {
  private static final Logger LOG = LoggerFactory.getLogger("values");
  private static final Pattern NUMBERS = Pattern.compile("\\d+");
  private static final int MOST_REMEMBERED = 1000;

  private final ObjectMapper mapper;
  private final ObjectWriter plain;
  private final ObjectWriter sorting;
  private final ObjectWriter exact;
  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();
  private volatile @Nullable ObjectWriter cutting;

  ValueWriter(ObjectMapper mapper) {
    this.mapper = mapper;
    this.plain = mapper.writer();
    this.sorting = plain.with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);
    this.exact = plain.with(SerializationFeature.WRITE_DATES_WITH_ZONE_ID);
  }

  Json write(@Nullable Object value, Encoding encoding) {
    return report(value, encoding, run(encoding.sorts ? sorting : plain, value, encoding));
  }

  /** For JSON that only Java reads. It has time zones too, and nothing is logged. */
  Json writeExactly(Object value) {
    return writeExactly(value, null);
  }

  Json writeExactly(Object value, @Nullable BiConsumer<JsonPointer, Object> onObject) {
    Encoding encoding = new Encoding(Audience.SERVER, false);
    encoding.onObject = onObject;
    return run(exact, value, encoding);
  }

  /** For a room's viewers: sorted, and with a repair in place of each flaw. */
  Json writeRepaired(@Nullable Object value, Rounding rounding) {
    Encoding encoding = new Encoding(Audience.VIEWERS, true);
    encoding.rounding = rounding;
    Json json;
    try {
      json = run(sorting, value, encoding);
    } catch (BadValueException perhapsCyclic) {
      encoding = new Encoding(Audience.VIEWERS, true);
      encoding.rounding = rounding;
      json = run(cutting(), value, encoding);
    }
    return report(value, encoding, encoding.mayRepeatNames ? withUniqueNames(json) : json);
  }

  private ObjectWriter cutting() {
    ObjectWriter made = cutting;
    if (made == null) {
      made =
          Mappers.current(Cycles.module()).writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);
      cutting = made;
    }
    return made;
  }

  /** A patch can't say which of two fields with one name it means. */
  private Json withUniqueNames(Json json) {
    try {
      JsonNode tree =
          mapper
              .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
              .readTree(json.json());
      return writeExactly(tree);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private Json run(ObjectWriter writer, @Nullable Object value, Encoding encoding) {
    try {
      return new Json(
          ValueGenerator.write(mapper, encoding, json -> writer.writeValue(json, value)));
    } catch (IOException notData) {
      String problem =
          notData instanceof StreamConstraintsException
                  || notData.getCause() instanceof StreamConstraintsException
              ? "makes a cycle, or nests over " + ValueGenerator.MAX_DEPTH + " deep"
              : notData instanceof JsonProcessingException json
                  ? json.getOriginalMessage()
                  : notData.getMessage();
      // Jackson's own exception lists every step of the path, which for a cycle is hundreds.
      throw new BadValueException(
          "not plain data: " + nameOf(value) + FieldPath.of(notData) + ": " + problem,
          notData.getCause());
    }
  }

  private Json report(@Nullable Object value, Encoding encoding, Json json) {
    encoding.problems.forEach((problem, field) -> warn(nameOf(value) + field + " " + problem));
    return json;
  }

  /** A view is written at every tick, and its elements and ids come and go. */
  void warn(String sentence) {
    if (warnedOf.size() >= MOST_REMEMBERED) {
      warnedOf.clear();
    }
    if (warnedOf.add(NUMBERS.matcher(sentence).replaceAll(""))) {
      LOG.warn("{}", sentence);
    }
  }

  /** What a field's path begins with. */
  static String nameOf(@Nullable Object value) {
    return value == null || value instanceof JsonNode || Mappers.isOfJdk(value.getClass())
        ? "value"
        : value.getClass().getSimpleName();
  }
}
