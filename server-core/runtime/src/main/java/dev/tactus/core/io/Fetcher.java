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

/** Holds services' HTTP requests to their limits, in number and in time. */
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
    // The client's own timeout ends at the headers; this one covers the body too.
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

  /** A request that can't be sent is its caller's mistake, so it throws, and frees its slot. */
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
    // The host stays out of the failure, which may be passed on to a client.
    LOG.warn("A request to {} failed: {}", request.uri().getHost(), failure.toString());
    return new TactusException(502, "unreachable", "Another server could not be reached.");
  }
}
