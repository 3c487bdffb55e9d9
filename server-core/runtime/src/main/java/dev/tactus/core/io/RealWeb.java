package dev.tactus.core.io;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** HTTP over the network. It follows no redirects, and its client is made on first use. */
public final class RealWeb implements Web {
  private final Executor blocking;
  private final int maxBodyBytes;
  private volatile @Nullable HttpClient client;

  public RealWeb(Executor blocking, int maxBodyBytes) {
    this.blocking = blocking;
    this.maxBodyBytes = maxBodyBytes;
  }

  @Override
  public CompletionStage<HttpResponse> send(HttpRequest request, CompletionStage<?> over) {
    var outgoing =
        java.net.http.HttpRequest.newBuilder(request.uri())
            .method(request.method(), BodyPublishers.ofByteArray(request.body()));
    request.headers().forEach(outgoing::header);
    return client()
        .thenCompose(
            made -> {
              var exchange = made.sendAsync(outgoing.build(), head -> new CappedBody(maxBodyBytes));
              over.whenComplete((response, failure) -> exchange.cancel(true));
              return exchange;
            })
        .thenApply(RealWeb::convert);
  }

  /** Creating the client reads the trust store from disk, so it is done on the blocking pool. */
  private CompletionStage<HttpClient> client() {
    HttpClient made = client;
    return made != null
        ? CompletableFuture.completedFuture(made)
        : BlockingPool.submit(blocking, RealWeb.class.getClassLoader(), this::makeClient);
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
}
