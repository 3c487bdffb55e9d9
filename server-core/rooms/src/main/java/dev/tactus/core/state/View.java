package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import org.jspecify.annotations.Nullable;

/** One view of a room's state. Its pushes are made when first needed, once for all who see it. */
public final class View {
  /** The state at one tick. Versions are compared by identity. */
  static final class Version {
    final long number;
    private final long tick;
    private final String json;

    private Version(long number, long tick, Json json) {
      this.number = number;
      this.tick = tick;
      this.json = json.toString();
    }
  }

  private final String room;
  private Version current;
  private @Nullable Version previous;
  private @Nullable PushMessage whole;
  private @Nullable PushMessage patch;

  View(String room, long number, long tick, Json json) {
    this.room = room;
    this.current = new Version(number, tick, json);
  }

  View update(long number, long tick, Json json) {
    previous = current;
    current = new Version(number, tick, json);
    whole = null;
    patch = null;
    return this;
  }

  Version current() {
    return current;
  }

  /** The current state, as a tree of the caller's own. */
  public JsonNode tree(Values values) {
    return values.tree(current.json.getBytes(UTF_8));
  }

  /** Whether a patch can bring a client from {@code seen} to the current version. */
  boolean follows(@Nullable Version seen) {
    return seen != null && seen.equals(previous);
  }

  /** The patch or whole state that brings a client from {@code seen} to the current version. */
  PushMessage since(@Nullable Version seen) {
    if (seen != null && follows(seen)) {
      if (patch == null) {
        patch = notice(Protocol.PATCH, "patch", JsonPatch.between(seen.json, current.json));
      }
      return patch;
    }
    if (whole == null) {
      whole = notice(Protocol.STATE, "state", current.json);
    }
    return whole;
  }

  private PushMessage notice(int action, String field, String json) {
    String data = "{\"tick\":" + current.tick + ",\"" + field + "\":" + json + "}";
    return new PushMessage(Protocol.ROOMS, action, room, new Json(data.getBytes(UTF_8)));
  }
}
