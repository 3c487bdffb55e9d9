package dev.tactus.store.contract;

import static java.util.Objects.requireNonNull;

import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The backend under test, with its threads and its clock. */
final class Rig {
  private final Supplier<StoreBackend> backends;
  private final ExecutorService threads = Executors.newFixedThreadPool(4);
  private final AtomicLong millis =
      new AtomicLong(Instant.parse("2030-01-01T00:00:00Z").toEpochMilli());
  private @Nullable StoreBackend backend;

  Rig(Supplier<StoreBackend> backends) {
    this.backends = backends;
  }

  StoreBackend backend() {
    return requireNonNull(backend, "the backend isn't open");
  }

  /** Opens a new backend on the same data, closing the last one first. */
  void reopen() throws IOException {
    closeBackend();
    StoreBackend next = backends.get();
    next.open(threads, () -> Instant.ofEpochMilli(now()));
    backend = next;
  }

  long now() {
    return millis.get();
  }

  void advance(long by) {
    millis.addAndGet(by);
  }

  void closeBackend() {
    if (backend != null) {
      backend.close();
      backend = null;
    }
  }

  void close() {
    closeBackend();
    threads.shutdownNow();
  }
}
