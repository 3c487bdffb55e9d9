package dev.tactus.core.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.tactus.spi.Rounding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One value on its way to JSON: the rules that it is written by, and what has been found in it. */
final class Encoding {
  /** Who reads the JSON, which decides what becomes of the parts that it can't carry. */
  enum Audience {
    /** A service, a room or the store. Text is exact, and a flaw is refused. */
    SERVER,
    /** Clients. Broken text is repaired, since many parsers reject the whole message for it. */
    CLIENTS,
    /** A room's clients. A flaw is repaired too, since refusing it would stop them all. */
    VIEWERS
  }

  final Audience audience;

  /** Whether all maps and sets are sorted. Otherwise only those are that have no order. */
  final boolean sorts;

  /** The first field at which each problem was met. */
  final Map<String, String> problems = new LinkedHashMap<>();

  /** Where bytes were written, since in JSON they look like any other string. */
  final List<JsonPointer> bytesAt = new ArrayList<>();

  /** Hears of each object that is written, and where. */
  @Nullable BiConsumer<JsonPointer, Object> onObject;

  /** That of the field which is being written. */
  Rounding rounding = Rounding.NONE;

  /** Whether a repair may have given two keys of a map the same name. */
  boolean mayRepeatNames;

  /** The outermost generator, which knows the field that is being written. */
  @Nullable JsonGenerator root;

  Encoding(Audience audience, boolean sorts) {
    this.audience = audience;
    this.sorts = sorts;
  }

  /** Notes that the current field won't arrive as it is. */
  void note(String problem) {
    problems.computeIfAbsent(
        problem, first -> FieldPath.of(requireNonNull(root).getOutputContext()));
  }

  /** Refuses the value, unless its audience is to get it with this repair. */
  void refuseOrNote(String flaw, String repair) throws JsonMappingException {
    if (audience != Audience.VIEWERS) {
      throw JsonMappingException.from(root, flaw);
    }
    note(flaw + ", " + repair);
  }
}
