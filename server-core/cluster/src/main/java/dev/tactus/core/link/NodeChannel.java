package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Packet;
import java.io.IOException;

/** A connection between two nodes, which carries whole messages. Safe on any thread. */
public interface NodeChannel {
  /** The longest message. */
  int MAX_FRAME_BYTES = 96 << 20;

  /** Hears a channel, on that channel's one thread. */
  interface Listener {
    /** Throwing closes the channel. */
    void onFrame(ByteString frame) throws IOException;

    /** {@code cause} is empty if the channel was simply closed. */
    void onClosed(String cause);
  }

  /**
   * Bytes that both ends have alike only if nobody between them can read the channel. Call on its
   * thread, once a frame has come.
   */
  ByteString binding() throws IOException;

  /** Allows long frames, once the other end has proved itself. Call on the channel's thread. */
  void trust();

  /** Hands the channel on for good, and ends the handshake's deadline. Call on its thread. */
  void accept(Listener successor);

  String remoteAddress();

  boolean isCongested();

  void send(Packet message);

  /** Closes, after what has been sent. */
  void close();

  /** Closes at once. */
  void abort(String why);
}
