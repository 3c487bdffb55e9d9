package dev.tactus.core.io;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.service.Failures;
import dev.tactus.core.timer.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Limits how many HTTP requests the services have in flight, and how long each may take. */
public final class Fetcher {
  static final int MAX_IN_FLIGHT = 1024;
  private static final Logger LOG = LoggerFactory.getLogger("fetch");

  private final Scheduler clock;
  private final Web web;
  private final Semaphore slots = new Semaphore(MAX_IN_FLIGHT);

  public Fetcher(Scheduler clock, Web web) {
    this.clock = clock;
    this.web = web;
  }

  public CompletionStage<HttpResponse> fetch(HttpRequest request) {
    if (!slots.tryAcquire()) {
      return CompletableFuture.failedStage(
          new TactusException(503, "overloaded", "Too many HTTP requests are in flight."));
    }
    CompletableFuture<HttpResponse> outcome = new CompletableFuture<>();
    // The HTTP client's own timeout only covers the headers. This one covers the body too.
    Scheduler.Alarm alarm =
        clock.after(request.timeout(), () -> outcome.completeExceptionally(Failures.timeout()));
    outcome.whenComplete(
        (response, failure) -> {
          alarm.cancel();
          slots.release();
        });
    send(request, outcome)
        .whenComplete(
            (response, failure) -> {
              if (failure == null) {
                outcome.complete(response);
              } else if (!outcome.isDone()) {
                outcome.completeExceptionally(explain(request, Failures.unwrap(failure)));
              }
            });
    return outcome;
  }

  /** A malformed request is the caller's bug, so this frees the request's slot and throws. */
  private CompletionStage<HttpResponse> send(HttpRequest request, CompletableFuture<?> outcome) {
    try {
      return web.send(request, outcome);
    } catch (RuntimeException malformed) {
      outcome.completeExceptionally(malformed);
      throw malformed;
    }
  }

  private static TactusException explain(HttpRequest request, Throwable failure) {
    if (failure instanceof TactusException known) {
      return known;
    }
    // The host is left out of the exception, because that may be passed on to a client.
    LOG.warn("A request to {} failed: {}", request.uri().getHost(), failure.toString());
    return new TactusException(502, "unreachable", "Another server could not be reached.");
  }
}
