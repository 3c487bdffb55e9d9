package dev.tactus.core.io;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.service.Failures;
import dev.tactus.core.timer.Scheduler;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The services' HTTP client. It follows no redirects, and is made on first use. */
public final class Fetcher {
  static final int MAX_IN_FLIGHT = 1024;
  private static final Logger LOG = LoggerFactory.getLogger("fetch");

  private final Scheduler clock;
  private final int maxBodyBytes;
  private final Semaphore slots = new Semaphore(MAX_IN_FLIGHT);
  private final Executor blocking;
  private volatile @Nullable HttpClient client;

  public Fetcher(Scheduler clock, Executor blocking, int maxBodyBytes) {
    this.clock = clock;
    this.blocking = blocking;
    this.maxBodyBytes = maxBodyBytes;
  }

  public CompletionStage<HttpResponse> fetch(HttpRequest request) {
    var outgoing =
        java.net.http.HttpRequest.newBuilder(request.uri())
            .method(request.method(), BodyPublishers.ofByteArray(request.body()));
    request.headers().forEach(outgoing::header);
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
    client()
        .thenCompose(
            made -> {
              var exchange = made.sendAsync(outgoing.build(), head -> new CappedBody(maxBodyBytes));
              outcome.whenComplete((response, failure) -> exchange.cancel(true));
              return exchange;
            })
        .thenApply(Fetcher::convert)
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

  /** Making the client reads the trust store from disk; after that nothing here blocks. */
  private CompletionStage<HttpClient> client() {
    HttpClient made = client;
    return made != null
        ? CompletableFuture.completedFuture(made)
        : BlockingPool.submit(blocking, Fetcher.class.getClassLoader(), this::makeClient);
  }

  private synchronized HttpClient makeClient() {
    if (client == null) {
      client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    return client;
  }

  private static HttpResponse convert(java.net.http.HttpResponse<byte[]> response) {
    Map<String, String> headers = new HashMap<>();
    response.headers().map().forEach((name, values) -> headers.put(name, String.join(",", values)));
    return HttpResponse.of(response.statusCode(), response.body()).withHeaders(headers);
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
