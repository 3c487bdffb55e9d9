package dev.tactus.bench.load;

import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A frame whose ten-digit numbers count up in place, so that the next one costs no allocation. */
final class NumberedFrame {
  /** Marks where a number goes, and is as wide as one. */
  static final String SLOT = "##########";

  private final byte[] frame;
  private final int[] lastDigits;

  NumberedFrame(String asciiEnvelope) {
    this(asciiEnvelope, Wire::frame);
  }

  NumberedFrame(String asciiEnvelope, Function<String, byte[]> framing) {
    frame = framing.apply(asciiEnvelope.replace(SLOT, "1000000000"));
    int headBytes = frame.length - asciiEnvelope.length();
    lastDigits =
        Pattern.compile(SLOT)
            .matcher(asciiEnvelope)
            .results()
            .mapToInt(MatchResult::end)
            .map(end -> headBytes + end - 1)
            .toArray();
  }

  int length() {
    return frame.length;
  }

  /** The frame with the next number. The array is valid until the next call. */
  byte[] next() {
    for (int last : lastDigits) {
      int digit = last;
      while (frame[digit] == '9') {
        frame[digit--] = '0';
      }
      frame[digit]++;
    }
    return frame;
  }
}
