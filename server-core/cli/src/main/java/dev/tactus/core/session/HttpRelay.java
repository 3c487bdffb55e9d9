package dev.tactus.core.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.packet.Http;
import dev.tactus.core.service.Capability;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Takes an HTTP request from its gate to the node that has its route. Safe on any thread. */
final class HttpRelay {
  private static final RpcMethod<Http, Http> HTTP = RpcMethod.of("http", Http.class, Http.class);

  private final Mesh mesh;
  private final Capabilities capabilities;

  HttpRelay(Mesh mesh, Capabilities capabilities, HttpRoutes routes) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    mesh.answer(
        HTTP,
        asked ->
            routes
                .serveHere(
                    HttpRequest.of(asked.getMethod(), asked.getUri())
                        .withHeaders(asked.getHeadersMap())
                        .withBody(asked.getBody().toByteArray()))
                .thenApply(
                    response ->
                        message(response.headers(), response.body())
                            .setStatus(response.status())
                            .build()));
  }

  /** Empty if no other node serves the route. */
  Optional<CompletableFuture<HttpResponse>> forward(String route, HttpRequest request) {
    Capabilities.Holder holder =
        capabilities.pick(capabilities.holdersOf(Capability.HTTP_ROUTE, route), mesh.self);
    if (holder == null) {
      return capabilities.isAwaited(Capability.HTTP_ROUTE, route)
          ? Optional.of(failedFuture(Mesh.lost()))
          : Optional.empty();
    }
    Http asked =
        message(request.headers(), request.body())
            .setMethod(request.method())
            .setUri(request.uri().toString())
            .build();
    return Optional.of(
        mesh.ask(holder.node(), HTTP, asked)
            .thenApply(
                answer ->
                    HttpResponse.of(answer.getStatus(), answer.getBody().toByteArray())
                        .withHeaders(answer.getHeadersMap())));
  }

  private static Http.Builder message(Map<String, String> headers, byte[] body) {
    return Http.newBuilder().putAllHeaders(headers).setBody(UnsafeByteOperations.unsafeWrap(body));
  }
}
