package dev.tactus.core.room;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tactus.core.session.Notice;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import org.jspecify.annotations.Nullable;

/** One view of a room's state. Its pushes are made when first needed, once for all who see it. */
final class View {
  private record Whole(long tick, RawValue state) {}

  private record Patch(long tick, JsonNode patch) {}

  /** The state at one tick. Clients' places are kept by identity. */
  static final class Version {
    private final long tick;
    private final Json json;
    private @Nullable JsonNode tree;

    private Version(long tick, Json json) {
      this.tick = tick;
      this.json = json;
    }
  }

  private final String room;
  private final Values values;
  private Version current;
  private @Nullable Version previous;
  private @Nullable Notice whole;
  private @Nullable Notice patch;

  View(String room, Values values, long tick, Json json) {
    this.room = room;
    this.values = values;
    this.current = new Version(tick, json);
  }

  View update(long tick, Json json) {
    previous = current;
    current = new Version(tick, json);
    whole = null;
    patch = null;
    return this;
  }

  Version current() {
    return current;
  }

  /** The current state, as a tree of the caller's own. */
  JsonNode tree() {
    return values.tree(current.json.json());
  }

  /** What brings a client from {@code seen} to the current version. */
  Notice since(@Nullable Version seen) {
    if (seen != null && seen.equals(previous)) {
      if (patch == null) {
        JsonNode operations = JsonPatch.between(treeOf(seen), treeOf(current));
        patch = notice(Protocol.PATCH, new Patch(current.tick, operations));
      }
      return patch;
    }
    if (whole == null) {
      whole =
          notice(Protocol.STATE, new Whole(current.tick, new RawValue(current.json.toString())));
    }
    return whole;
  }

  private JsonNode treeOf(Version version) {
    if (version.tree == null) {
      version.tree = values.tree(version.json.json());
    }
    return version.tree;
  }

  private Notice notice(int action, Object data) {
    return new Notice(Protocol.ROOMS, action, room, values.encode(data));
  }
}
