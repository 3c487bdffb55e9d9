package dev.tactus.client;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** States of room 42, as a server would send them. */
final class StateMessages {
  /** The state {@code {"x":1.5,"hp":9}} at tick 100. */
  static final byte[] WHOLE = HexFormat.of().parseHex("000507886864f261017808d0e0e5058908");

  private StateMessages() {}

  /** A state that has 3 more ticks and 1 more {@code hp} than its baseline. */
  static byte[] onBaseline(long anchor, long number, long distance) {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    message.write(Protocol.STATE_ON_BASELINE);
    Varints.write(anchor, message);
    Varints.write(number, message);
    Varints.write(distance, message);
    message.writeBytes(new byte[] {0, 0, 0b001010_1_0, (byte) 0b1_00010_00});
    return message.toByteArray();
  }
}
