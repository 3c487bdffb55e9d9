package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Names a place inside a value, as in {@code .cards[0].rank}. The value itself is empty text. */
final class FieldPath {
  /** The path through a cycle would fill pages. */
  private static final int LONGEST = 160;

  private FieldPath() {}

  /** Where reading or writing has failed. */
  static String of(IOException failure) {
    StringBuilder path = new StringBuilder();
    if (failure instanceof JsonMappingException mapping) {
      mapping.getPath().forEach(step -> path.append(step(step.getFieldName(), step.getIndex())));
    }
    return shorten(path);
  }

  /** Where a generator is. */
  static String of(JsonStreamContext place) {
    StringBuilder path = new StringBuilder();
    for (JsonStreamContext at = place; !at.inRoot(); at = at.getParent()) {
      if (at.inArray() || at.hasCurrentName()) {
        // An element is counted only once it is written, so the innermost one is still to come.
        int index = at.equals(place) ? at.getEntryCount() : at.getCurrentIndex();
        path.insert(0, step(at.getCurrentName(), index));
      }
    }
    return shorten(path);
  }

  private static String step(@Nullable String name, int index) {
    return name == null ? "[" + index + "]" : "." + name;
  }

  private static String shorten(StringBuilder path) {
    return path.length() <= LONGEST ? path.toString() : path.substring(0, LONGEST) + "...";
  }
}
