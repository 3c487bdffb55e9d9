package dev.tactus.core.room;

import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.Relay;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Values;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * At a gate, sends each request of type 1002 to the node whose {@link RoomRoutes} should answer it.
 */
record RoomRequestRouter(
    Relay relay, Values values, JoinBalancer signpost, Finder finder, GateSeats seats) {
  void start() {
    relay.steerRooms(Protocol.JOIN_OR_CREATE, this::joinOrCreate);
    relay.steerRooms(Protocol.CREATE, this::create);
    relay.steerRooms(Protocol.JOIN, this::join);
    relay.steerRooms(Protocol.LEAVE, this::leave);
    relay.steerRooms(Protocol.CONTROL, this::control);
  }

  private void joinOrCreate(ClientRequest<RawData> request) {
    RoomRoutes.Wanted wanted = read(request, RoomRoutes.Wanted.class);
    JoinBalancer.Wish wish =
        new JoinBalancer.Wish(
            RoomRegistry.requireNamed(wanted.kind()),
            wanted.options().bytes().toStringUtf8(),
            request.player());
    send(request, signpost.nodeFor(wish, seats.nodesOf(request.player())));
  }

  private void create(ClientRequest<RawData> request) {
    String kind = RoomRegistry.requireNamed(read(request, RoomRoutes.Wanted.class).kind());
    send(
        request,
        request.key().map(key -> signpost.place(kind, key)).orElseGet(() -> signpost.place(kind)));
  }

  private void join(ClientRequest<RawData> request) {
    visit(request, read(request, RoomRoutes.Named.class).roomToJoin());
  }

  private void leave(ClientRequest<RawData> request) {
    String room = read(request, RoomRoutes.Named.class).room();
    visit(request, room != null ? room : seats.seatOf(request.player(), null));
  }

  private void control(ClientRequest<RawData> request) {
    visit(request, read(request, Playback.Control.class).room());
  }

  private <T> T read(ClientRequest<RawData> request, Class<T> type) {
    return values.dataType(type).read(request.data());
  }

  private void send(ClientRequest<RawData> request, CompletionStage<Integer> node) {
    request.failWith(node.thenCompose(chosen -> forward(relay, chosen, request)));
  }

  private void visit(ClientRequest<RawData> request, @Nullable String room) {
    if (room == null) {
      throw RoomRoutes.roomIsMissing();
    }
    request.failWith(finder.visit(room, node -> forward(relay, node, request)));
  }

  /** The stage only ever fails: a reply goes straight to the client. */
  static CompletionStage<Void> forward(Relay relay, int node, ClientRequest<RawData> request) {
    CompletableFuture<Void> failed = new CompletableFuture<>();
    relay.forward(node, request, failed::completeExceptionally);
    return failed;
  }
}
