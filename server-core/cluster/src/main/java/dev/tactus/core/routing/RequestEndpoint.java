package dev.tactus.core.routing;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.packet.Http;
import dev.tactus.core.packet.Refusal;
import dev.tactus.core.packet.Relayed;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Failures;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.RequestSource;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.Route;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.Inbound;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands the requests that gates have relayed to this node's routes and rooms. */
public final class RequestEndpoint {
  private static final RpcMethod<Refusal, Boolean> REFUSED = RpcMethod.of("refused", Refusal.class);

  private final Mesh mesh;
  private final Gateway gateway;
  private final RouteTable routes;
  private final Predicate<String> hasRoom;
  private final RoomRouter seats;
  private final BiConsumer<Player, Integer> onSeenAtGate;

  /** {@code hasRoom} and {@code seats} know this node's own rooms and playbacks. */
  public RequestEndpoint(
      Mesh mesh,
      Gateway gateway,
      RouteTable routes,
      Predicate<String> hasRoom,
      RoomRouter seats,
      BiConsumer<Player, Integer> onSeenAtGate) {
    this.mesh = mesh;
    this.gateway = gateway;
    this.routes = routes;
    this.hasRoom = hasRoom;
    this.seats = seats;
    this.onSeenAtGate = onSeenAtGate;
  }

  public void serve(HttpRoutes httpRoutes) {
    mesh.serve(RequestRelay.REQUEST, (gate, relayed, answer) -> dispatch(gate, relayed, answer));
    mesh.on(RequestRelay.INPUT, (gate, relayed) -> dispatch(gate, relayed, null));
    mesh.on(
        REFUSED,
        (node, refusal) ->
            gateway.tellFailure(
                refusal.getClient(),
                new Inbound(refusal.getType(), refusal.getAction(), 0, null, null),
                WireValues.exceptionOf(refusal.getFault())));
    mesh.answer(ClusterRouter.HTTP, asked -> serveHttp(httpRoutes, asked));
  }

  private static CompletionStage<Http> serveHttp(HttpRoutes httpRoutes, Http asked) {
    HttpRequest request =
        HttpRequest.of(asked.getMethod(), asked.getUri())
            .withHeaders(asked.getHeadersMap())
            .withBody(asked.getBody().toByteArray());
    return httpRoutes
        .serve(request)
        .thenApply(
            response ->
                ClusterRouter.message(response.headers(), response.body())
                    .setStatus(response.status())
                    .build());
  }

  private void dispatch(int gate, Relayed relayed, @Nullable CompletableFuture<Value> answer) {
    Player player = relayed.getPlayer().isEmpty() ? null : new Player(relayed.getPlayer());
    Source source =
        new Source(
            mesh, hasRoom, gate, WireValues.connectionOf(relayed.getClient()), player, answer);
    String room = relayed.getRoom().isEmpty() ? null : relayed.getRoom();
    Inbound envelope =
        new Inbound(
            relayed.getType(),
            relayed.getAction(),
            answer == null ? 0 : 1,
            room,
            relayed.hasKey() ? relayed.getKey() : null);
    try {
      if (room != null && !hasRoom.test(room)) {
        throw Failures.moving();
      }
      if (room == null && player != null) {
        onSeenAtGate.accept(player, gate);
      }
      Route<?> route =
          envelope.type() == Protocol.IN_ROOM
              ? seats.routeInto(requireNonNull(player), room)
              : routes.find(envelope.type(), envelope.action());
      if (route == null) {
        throw Failures.gone();
      }
      gateway.dispatch(
          source, envelope, route, new RawData(relayed.getData(), relayed.getIsProtobuf()));
    } catch (RuntimeException failure) {
      source.sendFailure(envelope, Failures.explain(failure, "a filter", false));
    }
  }

  /** One request's way back. */
  private record Source(
      Mesh mesh,
      Predicate<String> hasRoom,
      int gate,
      Connection connection,
      @Nullable Player player,
      @Nullable CompletableFuture<Value> answer)
      implements RequestSource {
    @Override
    public void sendReply(Inbound to, @Nullable Data data) {
      requireNonNull(answer).complete(WireValues.of(data));
    }

    @Override
    public void sendFailure(Inbound to, TactusException failure) {
      if (answer != null) {
        // The room may have left while the request waited for the lookup of its key.
        boolean hasLeft =
            to.type() == Protocol.ROOMS
                && to.room() != null
                && Failures.isOneOf(failure, "no_room")
                && !hasRoom.test(to.room());
        answer.completeExceptionally(hasLeft ? Failures.moving() : failure);
      } else {
        mesh.tell(
            gate,
            REFUSED,
            Refusal.newBuilder()
                .setClient(connection.id())
                .setType(to.type())
                .setAction(to.action())
                .setFault(WireValues.of(failure))
                .build());
      }
    }
  }
}
