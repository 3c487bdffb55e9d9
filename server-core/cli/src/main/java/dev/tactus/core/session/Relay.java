package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.cluster.WireValues;
import dev.tactus.core.packet.Client;
import dev.tactus.core.packet.Relayed;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.Inbound;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a client's request from its gate to the node that serves it, and the answer back. The gate
 * keeps the connection's limits and deadlines; the other node runs the filters and reads the data.
 */
public final class Relay {
  private static final RpcMethod<Relayed, Value> REQUEST =
      RpcMethod.of("request", Relayed.class, Value.class);

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Gateway gateway;
  private final RoomRouter ownSeats;
  private final ServiceCell cell;
  private final Map<String, Route<RawData>> byName = new ConcurrentHashMap<>();
  private final Map<Integer, Route<RawData>> ofRooms = new ConcurrentHashMap<>();

  /**
   * {@code ownSeats} are those of this node's rooms. {@code cell} only names the relay in the log.
   */
  public Relay(
      Mesh mesh,
      Capabilities capabilities,
      Gateway gateway,
      RoomRouter ownSeats,
      ServiceCell cell) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.gateway = gateway;
    this.ownSeats = ownSeats;
    this.cell = cell;
    mesh.serve(REQUEST, (gate, relayed, answer) -> serve(relayed, answer));
    gateway.routes.relay = this;
    gateway.httpRoutes.relay = new HttpRelay(mesh, capabilities, gateway.httpRoutes);
  }

  /** A route whose requests {@code steer} sends on, with no change of thread. */
  @SuppressWarnings("unchecked") // A route gets only the requests that were made for it.
  public Route<RawData> route(
      int type, int action, boolean needsLogin, Consumer<ClientRequest<RawData>> steer) {
    Consumer<Message> entrance =
        message -> {
          ClientRequest<RawData> request = (ClientRequest<RawData>) message;
          try {
            steer.accept(request);
          } catch (RuntimeException failure) {
            request.fail(failure);
          }
          boolean unused = request.settleUnlessAwaited();
        };
    return new Route<>(
        type,
        action,
        needsLogin,
        gateway.values.dataType(RawData.class),
        cell,
        entrance,
        steer,
        gateway.routes.counts.of("relay"),
        true);
  }

  /** Has {@code steer} choose the node for one action of type 1002. */
  public void steerRooms(int action, Consumer<ClientRequest<RawData>> steer) {
    ofRooms.put(action, route(Protocol.ROOMS, action, true, steer));
  }

  @Nullable Route<?> routeFor(int type, int action, @Nullable Route<?> own) {
    if (type == Protocol.ROOMS && ofRooms.containsKey(action)) {
      return ofRooms.get(action);
    }
    String name = type + "/" + action;
    List<Capabilities.Holder> holders = capabilities.holdersOf(Capability.ROUTE, name);
    boolean isOwnAffair =
        holders.isEmpty()
            ? !capabilities.isAwaited(Capability.ROUTE, name)
            : holders.size() == 1 && holders.get(0).node() == mesh.self;
    return isOwnAffair
        ? own
        : byName.computeIfAbsent(
            name, same -> route(type, action, false, request -> steer(name, request)));
  }

  private void steer(String route, ClientRequest<RawData> request) {
    long asker =
        request.isLoggedIn() ? request.player().id().hashCode() : request.connection().id();
    Capabilities.Holder holder =
        capabilities.pick(capabilities.holdersOf(Capability.ROUTE, route), asker);
    if (holder == null) {
      throw Mesh.lost();
    }
    forward(holder.node(), request, request::reject);
  }

  /** Sends a request on. Its reply goes to the client, and a failure to {@code onFailure}. */
  public void forward(
      int node, ClientRequest<RawData> request, Consumer<TactusException> onFailure) {
    CompletableFuture<Value> answer = new CompletableFuture<>();
    answer.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            request.reply(WireValues.dataOf(value));
            return;
          }
          TactusException why = cell.explain(failure);
          if (why.code() != 504 || request.isAwaited()) {
            onFailure.accept(why);
          }
        });
    mesh.ask(node, REQUEST, describe(request), answer, request.deadline());
  }

  private static Relayed describe(ClientRequest<RawData> request) {
    Inbound envelope = request.envelope();
    Connection connection = request.connection();
    Relayed.Builder relayed =
        Relayed.newBuilder()
            .setType(envelope.type())
            .setAction(envelope.action())
            .setData(request.data().bytes())
            .setIsProtobuf(request.data().isProtobuf())
            .setPlayer(request.isLoggedIn() ? request.player().id() : "")
            .setClient(
                Client.newBuilder()
                    .setId(connection.id())
                    .setListener(connection.listener())
                    .setAddress(connection.address()));
    Optional.ofNullable(envelope.room()).ifPresent(relayed::setRoom);
    Optional.ofNullable(envelope.key()).ifPresent(relayed::setKey);
    return relayed.build();
  }

  private void serve(Relayed relayed, CompletableFuture<Value> answer) {
    Client client = relayed.getClient();
    Gate gate =
        new Gate(
            new Connection(client.getId(), client.getListener(), client.getAddress()),
            relayed.getPlayer().isEmpty() ? null : new Player(relayed.getPlayer()),
            answer);
    Inbound envelope =
        new Inbound(
            relayed.getType(),
            relayed.getAction(),
            1,
            relayed.hasRoom() ? relayed.getRoom() : null,
            relayed.hasKey() ? relayed.getKey() : null);
    Route<?> route =
        envelope.type() == Protocol.IN_ROOM
            ? ownSeats.doorOf(Gateway.requireLogin(gate.player()), envelope.room())
            : gateway.routes.own(envelope.type(), envelope.action());
    if (route == null) {
      throw Failures.gone();
    }
    dispatch(gate, envelope, route, new RawData(relayed.getData(), relayed.getIsProtobuf()));
  }

  private <T> void dispatch(Gate gate, Inbound envelope, Route<T> route, RawData data) {
    long deadline = mesh.clock.nanos() + gateway.conf.limits().requestTimeout().toNanos();
    ClientRequest<T> request = new ClientRequest<>(gate, envelope, route, deadline);
    gateway.admit(request, route);
    request.setData(route.dataType().read(data));
    route.entrance().accept(request);
  }

  /** One request's way back. */
  private record Gate(
      Connection connection, @Nullable Player player, CompletableFuture<Value> answer)
      implements RequestSource {
    @Override
    public void sendReply(Inbound to, @Nullable Data data) {
      answer.complete(WireValues.of(data));
    }

    @Override
    public void sendFailure(Inbound to, TactusException failure) {
      answer.completeExceptionally(failure);
    }
  }
}
