package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.packet.Http;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.RequestRouter;
import dev.tactus.core.session.Route;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Says which node serves each of a gate's requests, but for those into rooms. */
public final class ClusterRouter implements RequestRouter {
  static final RpcMethod<Http, Http> HTTP = RpcMethod.of("http", Http.class, Http.class);

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final RequestRelay relay;
  private final RoomRequestRouter rooms;
  private final RouteTable routes;
  private final HttpRoutes httpRoutes;
  private final Map<String, Route<RawData>> relayed = new ConcurrentHashMap<>();
  private final AtomicLong httpRequests = new AtomicLong();

  public ClusterRouter(
      Mesh mesh,
      Capabilities capabilities,
      RequestRelay relay,
      RoomRequestRouter rooms,
      RouteTable routes,
      HttpRoutes httpRoutes) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.relay = relay;
    this.rooms = rooms;
    this.routes = routes;
    this.httpRoutes = httpRoutes;
  }

  @Override
  public @Nullable Route<?> find(int type, int action) {
    Route<?> ofRooms = type == Protocol.ROOMS ? rooms.routeFor(action) : null;
    if (ofRooms != null) {
      return ofRooms;
    }
    String name = type + "/" + action;
    List<Capabilities.Holder> holders = capabilities.holdersOf(Capability.ROUTE, name);
    boolean isLocal =
        holders.isEmpty()
            ? !capabilities.isAwaited(Capability.ROUTE, name)
            : holders.size() == 1 && holders.get(0).node() == mesh.self;
    return isLocal
        ? routes.find(type, action)
        : relayed.computeIfAbsent(
            name, same -> relay.route(type, action, false, request -> steer(name, request)));
  }

  private void steer(String route, ClientRequest<RawData> request) {
    Capabilities.Holder holder =
        capabilities.pick(
            Capability.ROUTE,
            route,
            request.isLoggedIn() ? request.player().id().hashCode() : request.connection().id());
    if (holder == null) {
      throw Failures.nodeLost();
    }
    Optional.ofNullable(relay.forward(holder.node(), "", request)).ifPresent(request::failWith);
  }

  @Override
  public boolean hasRoute(HttpRequest request) {
    String route = HttpRoutes.keyOf(request);
    return httpRoutes.has(request)
        || !capabilities.holdersOf(Capability.HTTP_ROUTE, route).isEmpty()
        || capabilities.isAwaited(Capability.HTTP_ROUTE, route);
  }

  /** An HTTP request names no player, so each goes to another of the route's nodes. */
  @Override
  public CompletableFuture<HttpResponse> serve(HttpRequest request) {
    String route = HttpRoutes.keyOf(request);
    Capabilities.Holder holder =
        capabilities.pick(Capability.HTTP_ROUTE, route, httpRequests.incrementAndGet());
    if (holder == null) {
      return capabilities.isAwaited(Capability.HTTP_ROUTE, route)
          ? completedFuture(httpRoutes.responseTo(Failures.nodeLost()))
          : httpRoutes.serve(request);
    }
    Http asked =
        message(request.headers(), request.body())
            .setMethod(request.method())
            .setUri(request.uri().toString())
            .build();
    return mesh.ask(holder.node(), HTTP, asked)
        .thenApply(
            answer ->
                HttpResponse.of(answer.getStatus(), answer.getBody().toByteArray())
                    .withHeaders(answer.getHeadersMap()))
        .exceptionally(
            failure -> httpRoutes.responseTo(Failures.explain(failure, "a link", false)));
  }

  static Http.Builder message(Map<String, String> headers, byte[] body) {
    return Http.newBuilder().putAllHeaders(headers).setBody(UnsafeByteOperations.unsafeWrap(body));
  }
}
