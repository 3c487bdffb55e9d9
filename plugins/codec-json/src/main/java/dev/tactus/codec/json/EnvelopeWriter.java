package dev.tactus.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.Outbound;
import java.util.Arrays;

/** Puts an envelope around data that is already JSON, so a broadcast's data is encoded once. */
final class EnvelopeWriter {
  private EnvelopeWriter() {}

  static byte[] write(Outbound envelope) {
    StringBuilder head = new StringBuilder(80);
    head.append("{\"type\":").append(envelope.type());
    head.append(",\"action\":").append(envelope.action());
    Data data = null;
    if (envelope instanceof Outbound.Reply reply) {
      head.append(",\"index\":").append(reply.index()).append(",\"code\":200");
      data = reply.data();
    } else if (envelope instanceof Outbound.Failure failure) {
      head.append(",\"index\":").append(failure.index());
      head.append(",\"code\":").append(failure.code());
      appendText(head, "reason", failure.reason());
      appendText(head, "msg", failure.message());
    } else if (envelope instanceof Outbound.Push push) {
      if (push.room() != null) {
        appendText(head, "room", push.room());
      }
      if (push.seq() != 0) {
        head.append(",\"seq\":").append(push.seq());
      }
      data = push.data();
    }
    return data == null ? close(head, new byte[0]) : close(head.append(",\"data\":"), data.json());
  }

  private static void appendText(StringBuilder head, String name, String text) {
    head.append(",\"").append(name).append("\":\"");
    JsonStringEncoder.getInstance().quoteAsString(text, head);
    head.append('"');
  }

  private static byte[] close(StringBuilder head, byte[] data) {
    byte[] start = head.toString().getBytes(UTF_8);
    byte[] frame = Arrays.copyOf(start, start.length + data.length + 1);
    System.arraycopy(data, 0, frame, start.length, data.length);
    frame[frame.length - 1] = '}';
    return frame;
  }
}
