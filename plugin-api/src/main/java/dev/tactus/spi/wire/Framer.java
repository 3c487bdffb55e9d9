package dev.tactus.spi.wire;

import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Frames all connections of one listener, on several threads, so it keeps no state. */
public interface Framer {
  /**
   * Takes one frame from {@code input}, which is big-endian.
   *
   * @return its body, with the position moved past the frame; or null, with the position unmoved,
   *     if more bytes are needed
   * @throws ProtocolException to close the connection
   */
  byte @Nullable [] read(ByteBuffer input) throws ProtocolException;

  /** Writes one frame. */
  void write(byte[] body, DataOutput output) throws IOException;

  /** The longest body that this framing can express. A longer reply becomes a 500. */
  int maxBodyBytes();
}
