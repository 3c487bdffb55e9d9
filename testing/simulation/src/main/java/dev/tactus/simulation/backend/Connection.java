package dev.tactus.simulation.backend;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One client's use of a {@link Transport}. It turns any failure into the one that the SPI promises.
 */
final class Connection {
  private final Transport transport;
  private final Function<Throwable, Exception> translate;
  private boolean isClosed;

  private Connection(Transport transport, Function<Throwable, Exception> translate) {
    this.transport = transport;
    this.translate = translate;
  }

  static Connection forJournal(Transport transport) {
    return new Connection(transport, Connection::unreachable);
  }

  static Connection forStore(Transport transport) {
    return new Connection(
        transport,
        cause -> new TactusException(503, "store_away", "The store can't be reached: " + cause));
  }

  <T> CompletionStage<T> submit(Supplier<T> operation) {
    if (isClosed) {
      return failedFuture(translate.apply(closed()));
    }
    try {
      return transport
          .submit(operation)
          .exceptionally(
              failure -> {
                throw new CompletionException(translate.apply(unwrap(failure)));
              });
    } catch (RuntimeException failure) {
      return failedFuture(translate.apply(failure));
    }
  }

  CompletionStage<Void> run(Runnable operation) {
    return submit(withResult(operation)).thenAccept(done -> {});
  }

  <T> T call(Supplier<T> operation) throws IOException {
    if (isClosed) {
      throw closed();
    }
    try {
      return transport.call(operation);
    } catch (IOException | RuntimeException failure) {
      throw unreachable(failure);
    }
  }

  void runBlocking(Runnable operation) throws IOException {
    call(withResult(operation));
  }

  boolean isConnected() {
    return !isClosed && transport.isConnected();
  }

  void close() {
    isClosed = true;
  }

  private static Supplier<Boolean> withResult(Runnable operation) {
    return () -> {
      operation.run();
      return true;
    };
  }

  private static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** It wraps even an IOException, whose class could otherwise mean a refusal to the caller. */
  private static IOException unreachable(Throwable cause) {
    return new IOException("The shared data can't be reached: " + cause, cause);
  }

  private static IOException closed() {
    return new IOException("The client is closed");
  }
}
