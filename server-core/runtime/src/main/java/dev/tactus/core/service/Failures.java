package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.config.ConfException;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;

/** Common failures, and what callers and the log are told when plugin code throws. */
public final class Failures {
  private Failures() {}

  public static TactusException gone() {
    return new TactusException(503, "gone", "The service is gone.");
  }

  public static TactusException nodeLost() {
    return new TactusException(503, "node_lost", "The node that serves this can't be reached.");
  }

  /** The target is moving to another node, and has not seen the message. */
  public static TactusException moving() {
    return new TactusException(503, "moving", "It is moving to another node.");
  }

  /** The match is suspended, and has not seen the message. */
  public static TactusException paused() {
    return new TactusException(503, "paused", "The match is paused for now.");
  }

  /** Whether the other node never acted on the message, so it is safe to send elsewhere. */
  public static boolean isUnseen(Throwable failure) {
    return explainQuietly(failure).code() == 503 && isOneOf(failure, "moving", "stopping");
  }

  public static TactusException timeout() {
    return new TactusException(504, "timeout", "No reply in time; it may still have been applied.");
  }

  /** For a reply that its caller can't read. A 400 would wrongly blame the client. */
  public static IllegalStateException misfit(RuntimeException cause) {
    return new IllegalStateException("the reply doesn't fit: " + cause.getMessage(), cause);
  }

  /** Turns a game's refusal (422) into a 403, for a player who is trying to join a room. */
  public static TactusException asForbidden(TactusException failure) {
    return failure.code() == 422
        ? new TactusException(403, failure.reason(), failure.getMessage())
        : failure;
  }

  /**
   * Returns a {@link TactusException} unchanged. Anything else is a bug in {@code where}, which is
   * logged and becomes a 500.
   */
  public static TactusException explain(Throwable failure, String where, boolean debug) {
    Throwable cause = unwrap(failure);
    if (cause instanceof TactusException refusal) {
      return refusal;
    }
    if (OutOfMemory.report(cause)) {
      return new TactusException(503, "overloaded", "The server is out of memory.");
    }
    ServiceCell.LOG.error("A handler of {} threw", where, cause);
    return new TactusException(
        500, "internal_error", debug ? cause.toString() : "The server failed.");
  }

  /** As {@link #explain}, but logs nothing. For failures that have been logged already. */
  public static TactusException explainQuietly(Throwable failure) {
    return unwrap(failure) instanceof TactusException refusal
        ? refusal
        : new TactusException(500, "internal_error", "The server failed.");
  }

  public static TactusException stopping() {
    return new TactusException(503, "stopping", "The server is stopping.");
  }

  /** Logs a bug with its stack, but an operator's mistake as one line. */
  public static void log(Logger log, String what, Throwable failure) {
    if (failure instanceof ConfException || failure.getStackTrace().length == 0) {
      log.error("{}: {}", what, failure.getMessage());
    } else {
      log.error("{}: {}", what, failure.toString(), failure);
    }
  }

  /** Whether it is a refusal for one of these reasons. */
  public static boolean isOneOf(Throwable failure, String... reasons) {
    return unwrap(failure) instanceof TactusException refusal
        && List.of(reasons).contains(refusal.reason());
  }

  /** The failure inside the wrappers of futures, reflection and class initialisers. */
  public static Throwable unwrap(Throwable failure) {
    boolean isWrapper =
        failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof InvocationTargetException
            || failure instanceof ExceptionInInitializerError;
    Throwable cause = failure.getCause();
    return isWrapper && cause != null ? unwrap(cause) : failure;
  }
}
