package dev.tactus.simulation.cluster;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.tactus.simulation.world.NodeProcess;
import org.slf4j.LoggerFactory;

/**
 * Sends the nodes' logs to their run's log. An error with a stack trace is a bug, and fails the
 * run.
 */
public final class NodeLogs extends UnsynchronizedAppenderBase<ILoggingEvent> {
  private static final ch.qos.logback.classic.Logger ROOT = install();

  private NodeLogs() {}

  private static ch.qos.logback.classic.Logger install() {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    context.reset();
    NodeLogs appender = new NodeLogs();
    appender.setContext(context);
    appender.start();
    ch.qos.logback.classic.Logger root = context.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME);
    root.addAppender(appender);
    return root;
  }

  /** It holds for all runs in this JVM. Without {@code isVerbose}, only errors are logged. */
  static void capture(boolean isVerbose) {
    ROOT.setLevel(
        isVerbose ? ch.qos.logback.classic.Level.INFO : ch.qos.logback.classic.Level.ERROR);
  }

  @Override
  protected void append(ILoggingEvent line) {
    NodeProcess process = NodeProcess.current();
    if (process == null || !process.isAlive()) {
      return;
    }
    process.events.log(
        () -> "node %d %s %s".formatted(process.id, line.getLevel(), line.getFormattedMessage()));
    if (line.getThrowableProxy() instanceof ThrowableProxy thrown) {
      process.events.fail(
          "node "
              + process.id
              + " has logged a bug: "
              + line.getFormattedMessage()
              + ": "
              + thrown.getThrowable(),
          thrown.getThrowable());
    }
  }
}
