package dev.tactus.core.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import ch.qos.logback.core.LayoutBase;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes one line per event, with any stack trace indented below it. Control characters are
 * escaped, so that a client's text can't forge a line or control the terminal.
 */
final class LineLayout extends LayoutBase<ILoggingEvent> {
  private static final int MAX_FRAMES = 64;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

  @Override
  public String doLayout(ILoggingEvent event) {
    StringBuilder line = new StringBuilder(160);
    TIME.formatTo(event.getInstant(), line);
    line.append(String.format(" %-5s [", event.getLevel()));
    appendEscaped(line, event.getThreadName());
    appendEscaped(line.append("] "), event.getLoggerName());
    line.append(": ");
    appendEscaped(line, event.getFormattedMessage());
    String lead = "\n  ";
    for (IThrowableProxy cause = event.getThrowableProxy();
        cause != null;
        cause = cause.getCause(), lead = "\n  caused by ") {
      line.append(lead).append(cause.getClassName()).append(": ");
      appendEscaped(line, cause.getMessage());
      Arrays.stream(cause.getStackTraceElementProxyArray())
          .limit(MAX_FRAMES)
          .map(StackTraceElementProxy::getSTEAsString)
          .forEach(frame -> line.append("\n    ").append(frame));
    }
    return line.append('\n').toString();
  }

  private static void appendEscaped(StringBuilder line, @Nullable String text) {
    for (char c : String.valueOf(text).toCharArray()) {
      if (c == '\n') {
        line.append("\\n");
      } else if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
        line.append(String.format("\\u%04x", (int) c));
      } else {
        line.append(c);
      }
    }
  }
}
