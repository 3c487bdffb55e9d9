package dev.tactus.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.fuzz.Allocation;
import dev.tactus.fuzz.Seeds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** An input is up to four binary states of any form, each behind a byte that has its length. */
class StateFrameFuzz {
  /** Each frame can multiply a state's size, and a few more could rightly reach its limit. */
  private static final int MAX_FRAMES = 4;

  static Stream<byte[]> seeds() {
    return Seeds.hex(
        "0f 01ac02c800000185c8304234382100 10 01ffffffffffffff0f00000002008588",
        "0b 00000185c8304234382100 08 0201050007021620 08 0201060000001620 08 0201080300001620",
        "0b 00000185c8304234382100 08 0201050000001620 08 0201060100001620 06 000002008588",
        "11 000507886864f261017808d0e0e5058908 08 000508038ae4b300",
        "14 00000185c82a2064811b62a02860718625c6a600",
        "0b 00000185c8298848845230 0a 0000020084881c268200 0a 00000301049314123608 09 000004018482286100",
        "0c 00000185c83080b082c48488 0c 00000200848a122c16311208 06 000003010522 0a 00000401848f47400040",
        "0c 00000185c83080b082c48488 0c 00000200c30c105e84342400",
        "16 00000185c82970b44a0843037d00019612136060a200 0d 0000020085e21145cc009344c8",
        "28 00000185c829ee25327b92e9f44fc801243f6a8885a30d0000000000000000cffdffffffffffffe0 15 0000020085cc58a7642f8ff4cccccccccccd3f1210 07 00000301054480");
  }

  @MethodSource("seeds")
  @FuzzTest
  void framesAreRefusedOrLeaveEarlierStatesAsTheyWere(byte[] bytes) {
    List<byte[]> frames = framesIn(bytes);
    if (frames.isEmpty()) {
      return;
    }
    // A first frame has no old state to keep, so its memory is in proportion to its length.
    Allocation.bounded(bytes, () -> statesOf(frames.subList(0, 1)));
    List<JsonNode> states = statesOf(frames);
    for (int count = 1; count < frames.size(); count++) {
      List<JsonNode> early = statesOf(frames.subList(0, count));
      assertThat(states.subList(0, early.size()).equals(early)).isTrue();
    }
  }

  private static List<byte[]> framesIn(byte[] bytes) {
    List<byte[]> frames = new ArrayList<>();
    for (int at = 0; at < bytes.length && frames.size() < MAX_FRAMES; ) {
      int end = Math.min(bytes.length, at + 1 + Byte.toUnsignedInt(bytes[at]));
      frames.add(Arrays.copyOfRange(bytes, at + 1, end));
      at = end;
    }
    return frames;
  }

  /** Ends at the first frame that is refused. */
  private static List<JsonNode> statesOf(List<byte[]> frames) {
    StateDecoder decoder = new StateDecoder();
    List<JsonNode> states = new ArrayList<>();
    try {
      for (byte[] frame : frames) {
        StateDecoder.Update update = decoder.read(frame);
        List<byte[]> acknowledgements = decoder.takeAcknowledgements();
        if (update != null) {
          states.add(update.state());
          assertThat(acknowledgements).hasSize(frame[0] == Protocol.STATE_ON_BASELINE ? 1 : 0);
        }
      }
    } catch (IllegalArgumentException refused) {
      assertThat(refused)
          .isExactlyInstanceOf(IllegalArgumentException.class)
          .message()
          .isNotBlank();
    }
    return states;
  }
}
