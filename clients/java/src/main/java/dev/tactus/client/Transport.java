package dev.tactus.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** One socket's life, on its client's loop. After its end, it reports nothing more. */
abstract class Transport {
  static final int MAX_UNSENT_BYTES = 8 << 20;
  static final Duration LINGER = Duration.ofSeconds(1);

  interface Events {
    void onOpen();

    void onFrame(byte[] frame);

    /** The server has sent what can't be read. This must abort the transport. */
    void onBadMessage(String cause);

    void onEnd(String cause);
  }

  final Loop loop;
  private final Events events;
  private final Queue<byte[]> unsent = new ArrayDeque<>();
  private long unsentBytes;
  private boolean writing;
  private boolean ended;
  private Loop.Timer connecting = Loop.Timer.NONE;

  Transport(Loop loop, Events events) {
    this.loop = loop;
    this.events = events;
  }

  /** After {@code timeout}, it is released. */
  abstract CompletionStage<?> connect(Duration timeout) throws IOException;

  /** Starts to {@link #receive}, reading no further ahead than the loop has come. */
  abstract void startReading();

  /** Writes these frames. It is not called again until they are written. */
  abstract CompletionStage<?> write(List<byte[]> frames);

  /** Closes the socket, even one that is still connecting. It may be called twice. */
  abstract void release();

  /** Tells the server that nothing more comes. It must end in {@link #release}. */
  void takeLeave() {
    release();
  }

  final void open(Duration timeout) {
    connecting = loop.after(timeout, () -> abort("no connection in " + timeout.toMillis() + " ms"));
    CompletionStage<?> connected;
    try {
      connected = connect(timeout);
    } catch (IOException | RuntimeException failure) {
      connected = failedFuture(failure);
    }
    then(
        connected,
        done -> {
          connecting.cancel();
          if (!ended) {
            startReading();
            events.onOpen();
          }
        });
  }

  /** Goes on from an operation on the loop; or ends the transport, if it has failed. */
  final <T> void then(CompletionStage<T> operation, Consumer<T> next) {
    operation.whenCompleteAsync(
        (result, failure) -> {
          if (failure == null) {
            next.accept(result);
          } else {
            abort(describe(failure));
          }
        },
        loop);
  }

  static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    return String.valueOf(
        failure instanceof CompletionException && cause != null ? cause : failure);
  }

  final void receive(byte[] frame) {
    if (!ended) {
      events.onFrame(frame);
    }
  }

  final void refuse(String cause) {
    if (!ended) {
      events.onBadMessage(cause);
    }
  }

  final boolean hasRoomFor(byte[] frame) {
    return unsentBytes + frame.length <= MAX_UNSENT_BYTES;
  }

  final void send(byte[] frame) {
    unsentBytes += frame.length;
    unsent.add(frame);
    if (!writing) {
      writing = true;
      loop.execute(this::writeUnsent); // What the loop's other tasks send joins this write.
    }
  }

  private void writeUnsent() {
    writing = !unsent.isEmpty();
    if (writing) {
      List<byte[]> frames = List.copyOf(unsent);
      unsent.clear();
      then(
          write(frames),
          done -> {
            unsentBytes -= frames.stream().mapToLong(frame -> frame.length).sum();
            writeUnsent();
          });
    } else if (ended) {
      takeLeave();
    }
  }

  /** Ends at once, and reports it. */
  final void abort(String cause) {
    boolean isNews = !ended;
    ended = true;
    connecting.cancel();
    unsent.clear();
    release();
    if (isNews) {
      events.onEnd(cause);
    }
  }

  /** Ends with no report, after a moment to write what has been sent. */
  final void close() {
    ended = true;
    connecting.cancel();
    if (writing) {
      loop.after(LINGER, this::release);
    } else {
      takeLeave();
    }
  }
}
