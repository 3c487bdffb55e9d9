package dev.tactus.core.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.CaptureJson;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One view of a room's state. Its pushes are made when first needed, once for all who see it. */
public final class View {
  private final String room;
  private final NameTables tables = new NameTables();
  private Version current;

  /** The last version before the current one that anyone was sent. */
  private @Nullable Version baseline;

  /** A client that got the baseline whole has other tables than the rest, so all begin anew. */
  private boolean wasBaselineWhole;

  private @Nullable PushMessage jsonState;
  private @Nullable PushMessage jsonPatch;
  private @Nullable PushMessage binaryState;
  private @Nullable PushMessage binaryDelta;

  /** The current version for datagrams, by the number of its baseline. */
  private final Map<Long, PushMessage> forDatagrams = new HashMap<>(0);

  View(String room, long number, long tick, Capture state) {
    this.room = room;
    this.current = new Version(number, 0, tick, state);
  }

  View update(long number, long tick, Capture state) {
    boolean wasSent =
        binaryDelta != null || binaryState != null || jsonPatch != null || jsonState != null;
    if (wasSent) {
      baseline = current;
      wasBaselineWhole = binaryState != null;
      jsonState = jsonPatch = binaryState = binaryDelta = null;
    }
    forDatagrams.clear();
    current = new Version(number, current.serial() + (wasSent ? 1 : 0), tick, state);
    return this;
  }

  /**
   * A new view at this one's tick, for a client that trails it. {@code sent} is what that client
   * has, if anything, and stays as it is.
   */
  View trailing(@Nullable View sent, long number, Capture state) {
    View next = new View(room, number, current.tick(), state);
    if (sent != null) {
      next.tables.addAll(sent.tables);
      next.baseline = sent.current;
      next.wasBaselineWhole = sent.binaryState != null;
      next.current = new Version(number, sent.current.serial() + 1, current.tick(), state);
    }
    return next;
  }

  Version current() {
    return current;
  }

  Capture state() {
    return current.state();
  }

  /** The number of the current version. */
  long version() {
    return current.number();
  }

  /** The current state, as a tree of the caller's own. */
  public JsonNode tree(Values values) {
    return values.tree(current.state().toJson().json());
  }

  /** Whether changes can bring a client from the version {@code seen} to the current one. */
  boolean follows(long seen) {
    return baseline != null && baseline.number() == seen;
  }

  /**
   * The changes or the whole state that bring a client from {@code seen} to the current version.
   */
  PushMessage since(long seen, boolean isBinary) {
    Version old = follows(seen) ? baseline : null;
    if (isBinary) {
      return old == null ? binaryState() : binaryDelta(old);
    }
    return old == null ? jsonState() : jsonPatch(old);
  }

  /** The changes from a version that a client has acknowledged. */
  PushMessage forDatagram(Version acknowledged) {
    return forDatagrams.computeIfAbsent(
        acknowledged.number(),
        first ->
            PushMessage.ofState(
                Protocol.PATCH, room, FrameEncoder.forDatagram(acknowledged, current)));
  }

  private PushMessage binaryState() {
    if (binaryState == null) {
      binaryState = PushMessage.ofState(Protocol.STATE, room, FrameEncoder.whole(room, current));
    }
    return binaryState;
  }

  private PushMessage binaryDelta(Version old) {
    if (binaryDelta == null) {
      byte[] frame = FrameEncoder.delta(old, current, tables, wasBaselineWhole || tables.isFull());
      binaryDelta = PushMessage.ofState(Protocol.PATCH, room, frame);
    }
    return binaryDelta;
  }

  private PushMessage jsonState() {
    if (jsonState == null) {
      jsonState =
          notice(Protocol.STATE, "state", json -> CaptureJson.write(current.state().root(), json));
    }
    return jsonState;
  }

  private PushMessage jsonPatch(Version old) {
    if (jsonPatch == null) {
      jsonPatch =
          notice(
              Protocol.PATCH, "patch", json -> JsonPatch.write(old.state(), current.state(), json));
    }
    return jsonPatch;
  }

  private PushMessage notice(int action, String field, CaptureJson.Body value) {
    Json data =
        CaptureJson.write(
            json -> {
              json.writeStartObject();
              json.writeNumberField("tick", current.tick());
              json.writeFieldName(field);
              value.writeTo(json);
              json.writeEndObject();
            });
    return new PushMessage(Protocol.ROOMS, action, room, data);
  }
}
