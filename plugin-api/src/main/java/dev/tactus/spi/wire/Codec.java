package dev.tactus.spi.wire;

import java.io.IOException;
import org.pf4j.ExtensionPoint;

/**
 * The extension point for envelope formats. One instance serves all threads at once. It must keep
 * nothing by a payload's class, or that class's plugin could never be unloaded.
 */
public interface Codec extends ExtensionPoint {
  /** The word after {@code codec:} in a listener's conf. */
  String name();

  /** Whether its frames are UTF-8 text, and so text messages on a WebSocket. */
  boolean isText();

  /**
   * Reads a client's envelope, handing its data, if it has any, to {@code data}.
   *
   * @throws IOException if the frame isn't an envelope; the client sees the message
   */
  Inbound decode(byte[] frame, DataReader data) throws IOException;

  /** Writes an envelope for a client. */
  byte[] encode(Outbound envelope);
}
