package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.packet.Relayed;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.Route;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.wire.Inbound;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a client's request from its gate to the node that serves it, and the answer back. The gate
 * keeps the connection's limits and deadlines; the other node runs the filters and reads the data.
 */
public final class RequestRelay {
  static final RpcMethod<Relayed, Value> REQUEST =
      RpcMethod.of("request", Relayed.class, Value.class);

  /** A message that its client awaits no answer to. Only a failure comes back. */
  static final RpcMethod<Relayed, Boolean> INPUT = RpcMethod.of("input", Relayed.class);

  private final Mesh mesh;
  private final RoomRoutes rooms;
  private final RouteTable routes;
  private final ServiceCell cell;

  /** {@code cell} only names the relay in the log. */
  public RequestRelay(Mesh mesh, RoomRoutes rooms, RouteTable routes, ServiceCell cell) {
    this.mesh = mesh;
    this.rooms = rooms;
    this.routes = routes;
    this.cell = cell;
  }

  /** A route whose requests {@code steer} sends on. */
  public Route<RawData> route(
      int type, int action, boolean needsLogin, Consumer<ClientRequest<RawData>> steer) {
    return routes.relay(type, action, needsLogin, cell, steer);
  }

  <T> T read(ClientRequest<RawData> request, Class<T> type) {
    return read(request.data(), type);
  }

  <T> T read(RawData data, Class<T> type) {
    return cell.plugin().values().dataType(type).read(data);
  }

  /** Sends a request to wherever the room is, now or after its move. */
  public void forwardToRoom(String room, ClientRequest<RawData> request) {
    // Admission may be slow, so nothing waits for a join.
    boolean isOrdered = request.type() == Protocol.IN_ROOM || request.action() != Protocol.JOIN;
    rooms.send(
        room,
        new KeyRoute.Delivery(
            request.deadline(),
            isOrdered,
            to -> request.isAnswered() ? null : forward(to.node(), room, request),
            request::reject));
  }

  /**
   * The reply goes straight to the client, and the stage has the failure. It is null if none is
   * awaited.
   */
  @Nullable CompletionStage<Void> forward(int node, String room, ClientRequest<RawData> request) {
    return forward(node, room, request, reply -> completedFuture(null));
  }

  /** As above, but the reply waits for the stage that {@code beforeReply} gives. */
  @Nullable CompletionStage<Void> forward(
      int node,
      String room,
      ClientRequest<RawData> request,
      Function<Value, CompletionStage<?>> beforeReply) {
    Inbound envelope = request.envelope();
    Relayed.Builder relayed =
        Relayed.newBuilder()
            .setType(envelope.type())
            .setAction(envelope.action())
            .setRoom(room)
            .setData(request.data().bytes())
            .setIsProtobuf(request.data().isProtobuf())
            .setPlayer(request.isLoggedIn() ? request.player().id() : "")
            .setClient(WireValues.of(request.connection()));
    Optional.ofNullable(envelope.key()).ifPresent(relayed::setKey);
    if (!request.isAwaited()) {
      if (!mesh.nodes.isClear(node)) {
        throw mesh.nodes.isLinked(node) ? Mesh.overloaded() : Failures.nodeLost();
      }
      mesh.tell(node, INPUT, relayed.build());
      return null;
    }
    CompletableFuture<Value> answer = new CompletableFuture<>();
    CompletionStage<Void> replied =
        answer.thenCompose(
            value ->
                beforeReply.apply(value).thenRun(() -> request.reply(WireValues.dataOf(value))));
    mesh.ask(node, REQUEST, relayed.build(), answer, request.deadline());
    return replied;
  }
}
