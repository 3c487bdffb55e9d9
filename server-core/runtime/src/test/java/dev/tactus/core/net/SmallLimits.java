package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import java.time.Duration;

/** The default limits, with those that the tests here reach made small. */
final class SmallLimits {
  static final int FRAME_BYTES = 300;
  static final int BUFFERED_BYTES = 1 << 20;
  static final Limits LIMITS =
      new Limits(
          FRAME_BYTES,
          200,
          256,
          Duration.ofSeconds(10),
          /* connections= */ 4,
          /* connectionsPerAddress= */ 2,
          Duration.ofSeconds(60),
          /* loginTimeout= */ Duration.ofSeconds(30),
          8 << 20,
          /* maxBufferedBytes= */ BUFFERED_BYTES,
          /* downloadBytesPerSecond= */ 1 << 20,
          100_000,
          8 << 20,
          /* rooms= */ 100,
          /* roomsPerPlayer= */ 4,
          /* playbacks= */ 1,
          /* maxRoomMessageBytes= */ FRAME_BYTES);

  private SmallLimits() {}
}
