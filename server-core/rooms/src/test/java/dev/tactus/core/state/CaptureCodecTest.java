package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.CaptureCodec;
import dev.tactus.core.capture.Capturer;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CaptureCodecTest {
  @Test
  void randomViewsComeBackTheSame() {
    RandomViews views = new RandomViews(new Random(1));
    Capturer capturer = new Capturer(new Values());
    for (int round = 0; round < 300; round++) {
      List<Capture> captures =
          Stream.iterate(views.value(4), views::change).limit(6).map(capturer::capture).toList();

      List<Capture> read = CaptureCodec.read(CaptureCodec.write(captures));

      assertThat(read).isEqualTo(captures);
      assertThat(read.get(5).toJson()).hasToString(captures.get(5).toJson().toString());
    }
  }

  /** Snapshots hold these bytes. */
  @Test
  void itsEncodingStaysAndRepeatsCostAnIndex() {
    Capture view =
        Capture.parse(new Json("[{\"x\":-1},{\"x\":0.5},null,true,\"é\",1e400]".getBytes(UTF_8)));
    ByteString bytes =
        ByteString.fromHex(
            "0606"
                + "07000101780201"
                + "070003000000000000e03f"
                + "00"
                + "0101"
                + "0402c3a9"
                + "05053165343030"
                + "0802");

    assertThat(CaptureCodec.write(List.of(view, view))).isEqualTo(bytes);
    assertThat(CaptureCodec.read(bytes)).containsExactly(view, view);
    assertThatThrownBy(() -> CaptureCodec.read(bytes.substring(0, 5)))
        .hasMessageContaining("damaged");
  }
}
