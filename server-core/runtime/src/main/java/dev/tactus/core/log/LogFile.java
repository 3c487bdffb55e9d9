package dev.tactus.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.core.Context;
import ch.qos.logback.core.ContextBase;
import ch.qos.logback.core.encoder.EchoEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.Duration;
import ch.qos.logback.core.util.FileSize;
import dev.tactus.core.config.Conf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Appends lines to a file, which logback rotates by size. {@code FILE.1} is the newest. */
public final class LogFile implements Consumer<String>, AutoCloseable {
  private final RollingFileAppender<String> appender = new RollingFileAppender<>();

  /** The exception's message is for the operator. */
  public LogFile(Path file, Conf.Log conf) throws IOException {
    try {
      // Opened here first, because logback would not report why the file can't be written.
      Files.createDirectories(requireNonNullElse(file.getParent(), file));
      Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException unwritable) {
      throw new IOException("log.file can't be written: " + unwritable, unwritable);
    }
    Context context = new ContextBase();
    appender.setContext(context);
    appender.setFile(file.toString());
    appender.setEncoder(
        new EchoEncoder<>() {
          @Override
          public byte[] encode(String line) {
            return line.getBytes(UTF_8);
          }
        });

    FixedWindowRollingPolicy names = new FixedWindowRollingPolicy();
    names.setContext(context);
    names.setParent(appender);
    names.setFileNamePattern(file + ".%i");
    names.setMaxIndex(conf.oldFiles());
    names.start();
    appender.setRollingPolicy(names);

    SizeBasedTriggeringPolicy<String> size = new SizeBasedTriggeringPolicy<>();
    size.setContext(context);
    size.setMaxFileSize(new FileSize(conf.maxFileBytes()));
    size.setCheckIncrement(new Duration(0));
    size.start();
    appender.setTriggeringPolicy(size);
    appender.start();
  }

  @Override
  public void accept(String line) {
    appender.doAppend(line);
  }

  @Override
  public void close() {
    appender.stop();
  }
}
