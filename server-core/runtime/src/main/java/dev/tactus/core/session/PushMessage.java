package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.Json;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Outbound;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A push without its sequence number. All its recipients share this one object. */
public final class PushMessage {
  private static final int ENVELOPE_BYTES = 64;

  private final int type;
  private final int action;
  private final @Nullable String room;
  private final @Nullable Encoded data;
  private final byte @Nullable [] stateFrame;
  private final boolean mayBeDatagram;

  /** A transient push's frame is cached, since all clients with one codec get the same bytes. */
  private @Nullable Framed framed;

  private static final class Framed {
    final Codec codec;
    final byte[] frame;

    Framed(Codec codec, byte[] frame) {
      this.codec = codec;
      this.frame = frame;
    }
  }

  public PushMessage(int type, int action, @Nullable String room, @Nullable Encoded data) {
    this(type, action, room, data, null, false);
  }

  private PushMessage(
      int type,
      int action,
      @Nullable String room,
      @Nullable Encoded data,
      byte @Nullable [] stateFrame,
      boolean mayBeDatagram) {
    if (type < 0 || action < 0) {
      throw new IllegalArgumentException("a push's type and action can't be negative");
    }
    this.type = type;
    this.action = action;
    this.room = room;
    this.data = data;
    this.stateFrame = stateFrame;
    this.mayBeDatagram = mayBeDatagram;
  }

  /** A frame of binary state, in place of the transient push with this action. */
  public static PushMessage ofState(int action, String room, byte[] frame) {
    return new PushMessage(Protocol.ROOMS, action, room, null, frame, false);
  }

  /** This transient push, with leave to go as a datagram. */
  public PushMessage asDatagram() {
    return new PushMessage(type, action, room, data, null, true);
  }

  public boolean mayBeDatagram() {
    return mayBeDatagram;
  }

  /** The bytes of binary state, on channel 0; null for any other push. Don't change them. */
  public byte @Nullable [] stateFrame() {
    return stateFrame;
  }

  public int type() {
    return type;
  }

  public int action() {
    return action;
  }

  @Nullable String room() {
    return room;
  }

  /** Whether it ends the player's place in a room. */
  boolean isClosed() {
    return type == Protocol.ROOMS && action == Protocol.CLOSED;
  }

  public @Nullable Encoded data() {
    return data;
  }

  /** This state or patch in JSON, with a player's progress at the start of its data. */
  PushMessage withProgress(StateHead head) {
    byte[] shared = requireNonNull(data).json();
    byte[] start =
        ("{\"input\":" + head.input() + ",\"waiting\":" + head.waiting() + ",").getBytes(UTF_8);
    ByteBuffer own = ByteBuffer.allocate(start.length + shared.length - 1);
    return new PushMessage(
        type, action, room, new Json(own.put(start).put(shared, 1, shared.length - 1).array()));
  }

  /** {@code seq} is 0 for a transient push. */
  byte[] frame(Codec codec, long seq) {
    Framed known = framed;
    if (seq == 0 && known != null && known.codec.equals(codec)) {
      return known.frame;
    }
    byte[] frame = codec.encode(new Outbound.Push(type, action, room, seq, data));
    if (seq == 0) {
      framed = new Framed(codec, frame);
    }
    return frame;
  }

  int size() {
    return ENVELOPE_BYTES + (data == null ? 0 : data.canonical().length);
  }
}
