package dev.tactus.core.state;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The RFC 6902 patch between two JSON texts, in time proportional to their size and depth. */
final class JsonPatch {
  private static final JsonFactory PARSERS = new JsonFactory();

  private final StringBuilder operations = new StringBuilder(256).append('[');

  /** The current JSON pointer, escaped for use in a JSON string. */
  private final StringBuilder path = new StringBuilder();

  private JsonPatch() {}

  static String between(String before, String after) {
    JsonPatch patch = new JsonPatch();
    patch.compare(JsonSpan.of(before), JsonSpan.of(after));
    return patch.operations.append(']').toString();
  }

  private void compare(@Nullable JsonSpan before, @Nullable JsonSpan after) {
    if (after == null) {
      add("remove", null);
    } else if (before == null) {
      add("add", after);
    } else if (before.isObject() && after.isObject()) {
      compareObjects(before.parts(), after.parts());
    } else if (before.isArray() && after.isArray()) {
      compareArrays(before.parts(), after.parts());
    } else if (!before.isSameAs(after)) {
      add("replace", after);
    }
  }

  /** The names usually match in order, so a map is built only from the first difference on. */
  private void compareObjects(List<JsonSpan> before, List<JsonSpan> after) {
    int at = 0;
    for (;
        at < Math.min(before.size(), after.size()) && before.get(at).isSameAs(after.get(at));
        at += 2) {
      if (!before.get(at + 1).isSameAs(after.get(at + 1))) {
        compareAt(nameOf(before.get(at)), before.get(at + 1), after.get(at + 1));
      }
    }
    if (at < Math.max(before.size(), after.size())) {
      Map<String, JsonSpan> rest = fieldsOf(after, at);
      fieldsOf(before, at).forEach((name, old) -> compareAt(name, old, rest.remove(name)));
      rest.forEach((name, added) -> compareAt(name, null, added));
    }
  }

  private static Map<String, JsonSpan> fieldsOf(List<JsonSpan> parts, int from) {
    Map<String, JsonSpan> fields = new LinkedHashMap<>();
    for (int at = from; at < parts.size(); at += 2) {
      fields.put(nameOf(parts.get(at)), parts.get(at + 1));
    }
    return fields;
  }

  private static String nameOf(JsonSpan quoted) {
    String name = quoted.json().substring(quoted.from() + 1, quoted.to() - 1);
    if (name.indexOf('\\') < 0) {
      return name;
    }
    try (JsonParser escaped = PARSERS.createParser(quoted.text())) {
      return escaped.nextTextValue();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Ignores the common suffix, so that inserting or removing one element is one operation. */
  private void compareArrays(List<JsonSpan> before, List<JsonSpan> after) {
    int oldEnd = before.size();
    int newEnd = after.size();
    while (oldEnd != newEnd
        && Math.min(oldEnd, newEnd) > 0
        && before.get(oldEnd - 1).isSameAs(after.get(newEnd - 1))) {
      oldEnd--;
      newEnd--;
    }
    for (int i = 0; i < newEnd; i++) {
      compareAt(Integer.toString(i), i < oldEnd ? before.get(i) : null, after.get(i));
    }
    for (int i = oldEnd - 1; i >= newEnd; i--) {
      compareAt(Integer.toString(i), before.get(i), null);
    }
  }

  private void compareAt(String step, @Nullable JsonSpan before, @Nullable JsonSpan after) {
    if (before == null || after == null || !before.isSameAs(after)) {
      int parent = path.length();
      JsonStringEncoder.getInstance()
          .quoteAsString(step.replace("~", "~0").replace("/", "~1"), path.append('/'));
      compare(before, after);
      path.setLength(parent);
    }
  }

  private void add(String operation, @Nullable JsonSpan value) {
    operations.append(operations.length() == 1 ? "" : ",").append("{\"op\":\"").append(operation);
    operations.append("\",\"path\":\"").append(path).append('"');
    if (value != null) {
      operations.append(",\"value\":").append(value.json(), value.from(), value.to());
    }
    operations.append('}');
  }
}
