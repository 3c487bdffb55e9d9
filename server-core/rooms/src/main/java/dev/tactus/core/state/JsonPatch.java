package dev.tactus.core.state;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tactus.core.capture.Alignment;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.CaptureJson;
import dev.tactus.core.capture.Composite;
import dev.tactus.core.capture.Keys;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Writes the RFC 6902 patch between two captures. */
final class JsonPatch {
  private final JsonGenerator json;

  /** The JSON pointer to the values that are being compared. */
  private final StringBuilder path = new StringBuilder();

  private JsonPatch(JsonGenerator json) {
    this.json = json;
  }

  static void write(Capture before, Capture after, JsonGenerator json) throws IOException {
    json.writeStartArray();
    if (!before.equals(after)) {
      new JsonPatch(json).compare(before.root(), after.root());
    }
    json.writeEndArray();
  }

  /** The two values differ, and null stands for one that is absent. */
  private void compare(@Nullable Object before, @Nullable Object after) throws IOException {
    if (before instanceof Composite old && after instanceof Composite now) {
      Keys oldKeys = old.keys();
      Keys newKeys = now.keys();
      if (oldKeys != null && newKeys != null) {
        compareObjects(old, oldKeys, now, newKeys);
        return;
      } else if (oldKeys == null && newKeys == null) {
        compareLists(old, now);
        return;
      }
    }
    json.writeStartObject();
    json.writeStringField("op", after == null ? "remove" : before == null ? "add" : "replace");
    json.writeStringField("path", path.toString());
    if (after != null) {
      json.writeFieldName("value");
      CaptureJson.write(after, json);
    }
    json.writeEndObject();
  }

  private void compareObjects(Composite before, Keys oldKeys, Composite after, Keys newKeys)
      throws IOException {
    int[] sources = oldKeys.equals(newKeys) ? null : Alignment.of(before, after);
    BitSet kept = new BitSet(before.size());
    for (int i = 0; i < after.size(); i++) {
      int source = sources == null ? i : sources[i];
      Object old = source < 0 ? null : before.member(source);
      if (source >= 0) {
        kept.set(source);
      }
      if (!after.member(i).equals(old)) {
        compareAt(newKeys.name(i), old, after.member(i));
      }
    }
    for (int i = kept.nextClearBit(0); i < before.size(); i = kept.nextClearBit(i + 1)) {
      compareAt(oldKeys.name(i), before.member(i), null);
    }
  }

  /** Clients know no {@code move}, so an element that has moved back is removed and added. */
  private void compareLists(Composite before, Composite after) throws IOException {
    int[] sources = Alignment.of(before, after);
    int next = 0;
    for (int i = 0; i < after.size(); i++) {
      for (; next < sources[i]; next++) {
        compareAt(Integer.toString(i), before.member(next), null);
      }
      Object old = sources[i] == next ? before.member(next++) : null;
      if (!after.member(i).equals(old)) {
        compareAt(Integer.toString(i), old, after.member(i));
      }
    }
    for (int last = before.size() - 1; last >= next; last--) {
      compareAt(Integer.toString(after.size() + last - next), before.member(last), null);
    }
  }

  private void compareAt(String step, @Nullable Object before, @Nullable Object after)
      throws IOException {
    int parent = path.length();
    path.append('/').append(step.replace("~", "~0").replace("/", "~1"));
    compare(before, after);
    path.setLength(parent);
  }
}
