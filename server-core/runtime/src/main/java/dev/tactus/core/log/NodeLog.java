package dev.tactus.core.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.tactus.core.config.Conf;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Sends the process's log to a stream or a file. Once {@link #QUEUE_CHARS} are waiting to be
 * written, further lines are dropped and counted.
 */
public final class NodeLog extends UnsynchronizedAppenderBase<ILoggingEvent> {
  static final int QUEUE_CHARS = 16 << 20;
  private static final Duration FLUSH_WAIT = Duration.ofSeconds(2);

  private final Layout<ILoggingEvent> layout;
  private final AtomicLong dropped = new AtomicLong();
  private final Consumer<String> out;
  private final Semaphore capacity = new Semaphore(QUEUE_CHARS);
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "log");
            thread.setDaemon(true);
            return thread;
          });

  NodeLog(Conf.Log.Format format, Consumer<String> out) {
    this.layout = format == Conf.Log.Format.JSON ? new JsonLayout() : new LineLayout();
    this.out = out;
  }

  /** Replaces logback's current configuration. */
  public static NodeLog install(Conf.Log conf, PrintStream out) {
    return install(
        conf,
        line -> {
          out.print(line);
          out.flush();
        });
  }

  /** As the other overload, but gives {@code out} each event's text, including its line end. */
  public static NodeLog install(Conf.Log conf, Consumer<String> out) {
    LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
    logback.reset();
    NodeLog log = new NodeLog(conf.format(), out);
    log.setContext(logback);
    log.start();
    logback.getLogger("ROOT").addAppender(log);
    logback.getLogger("ROOT").setLevel(Level.valueOf(conf.level().name()));
    // These are too noisy to follow the general level, so they must be enabled by name.
    List.of("traffic", "metrics", "io.netty", "io.micrometer", "org.pf4j")
        .forEach(name -> logback.getLogger(name).setLevel(Level.WARN));
    conf.levels()
        .forEach((name, level) -> logback.getLogger(name).setLevel(Level.valueOf(level.name())));
    return log;
  }

  @Override
  protected void append(ILoggingEvent event) {
    if (Thread.currentThread() instanceof Labelled thread
        && thread.currentLabel() != null
        && event instanceof LoggingEvent unlabelled) {
      unlabelled.setThreadName(thread.currentLabel());
    }
    String line = layout.doLayout(event);
    if (capacity.tryAcquire(line.length())) {
      writer.execute(() -> write(line));
    } else {
      dropped.incrementAndGet();
    }
  }

  private void write(String line) {
    out.accept(line);
    capacity.release(line.length());
    if (capacity.availablePermits() == QUEUE_CHARS) {
      long lost = dropped.getAndSet(0);
      if (lost > 0) {
        LoggingEvent notice = new LoggingEvent();
        notice.setInstant(Instant.now());
        notice.setLevel(Level.WARN);
        notice.setLoggerName("log");
        notice.setMessage("The log fell behind, and " + lost + " lines were dropped.");
        out.accept(layout.doLayout(notice));
      }
    }
  }

  /** Waits, briefly, until what was logged so far has been written. */
  public void flush() {
    try {
      writer.submit(() -> {}).get(FLUSH_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException ignored) {
      // Nobody is reading the log, so there is nowhere to say so.
    }
  }
}
