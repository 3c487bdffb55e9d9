package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.net.Link;
import dev.tactus.spi.wire.Inbound;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's lines in the log {@code traffic}. */
record TrafficLog(long connection, boolean isText) {
  private static final Logger TRAFFIC = LoggerFactory.getLogger("traffic");

  void in(Inbound envelope, byte[] frame) {
    if (TRAFFIC.isDebugEnabled()) {
      write("in ", envelope.type(), envelope.action(), "index " + envelope.index(), frame);
    }
  }

  void out(int type, int action, String kind, byte[] frame) {
    if (TRAFFIC.isDebugEnabled()) {
      write("out", type, action, kind, frame);
    }
  }

  /** Bodies are logged only at trace level, and never for session requests, which hold secrets. */
  private void write(String way, int type, int action, String kind, byte[] frame) {
    boolean showBody =
        TRAFFIC.isTraceEnabled() && isText && type != Protocol.SESSION && !Link.isBinary(frame);
    String body = showBody ? new String(frame, 0, Math.min(frame.length, 1024), UTF_8) : "";
    TRAFFIC.debug(
        "#{} {} {}/{} {}, {} bytes {}", connection, way, type, action, kind, frame.length, body);
  }
}
