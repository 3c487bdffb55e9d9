package dev.tactus.redis;

import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import redis.clients.jedis.exceptions.JedisException;

/** Repeats a step of the boot while Redis is away, for up to {@code boot_wait}. */
final class BootWait {
  private static final Duration PAUSE = Duration.ofMillis(200);

  interface Step<T> {
    T run() throws IOException;
  }

  interface Check {
    void run() throws IOException;
  }

  private BootWait() {}

  /** As {@link #retry}, for a step with no result. */
  static void retryCheck(Settings settings, Logger log, Check check) throws IOException {
    retry(
        settings,
        log,
        () -> {
          check.run();
          return true;
        });
  }

  /**
   * Blocks. A step that throws an {@link IOException} is not repeated.
   *
   * @throws IOException with a message for the operator
   */
  static <T> T retry(Settings settings, Logger log, Step<T> step) throws IOException {
    long deadline = System.nanoTime() + settings.bootWait().toNanos();
    for (boolean first = true; ; first = false) {
      try {
        return step.run();
      } catch (JedisException | RequestFailure failure) {
        Throwable cause = Failures.rootOf(failure);
        if (!Failures.mayPass(cause) || System.nanoTime() - deadline >= 0) {
          throw new IOException(settings + " can't be used: " + cause.getMessage(), failure);
        }
        if (first) {
          log.warn(
              "Waiting up to {} s for {}: {}",
              settings.bootWait().toSeconds(),
              settings,
              cause.getMessage());
        }
      }
      try {
        Thread.sleep(PAUSE.toMillis());
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
        throw new IOException("Stopped while waiting for " + settings, stopped);
      }
    }
  }
}
