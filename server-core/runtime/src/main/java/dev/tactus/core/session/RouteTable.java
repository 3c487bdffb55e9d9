package dev.tactus.core.session;

import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.Registrations;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.RawData;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which service answers which type and action. Safe on any thread. */
public final class RouteTable {
  private final Registrations<Long, Route<?>> routes = new Registrations<>();
  final RequestCounts counts;

  public RouteTable(MeterRegistry meters) {
    this.counts = new RequestCounts(meters);
  }

  /** Adds a route for as long as its owner lives. Call on the owner's turn. */
  public <T> void add(
      ServiceCell owner,
      int type,
      int action,
      boolean needsLogin,
      Class<T> dataType,
      Consumer<? super ClientRequest<T>> handler) {
    if (type < 0 || action < 0) {
      throw new IllegalArgumentException("a route's type and action can't be negative");
    }
    DataType<T> reader = owner.plugin().values().dataType(dataType);
    Route<T> route =
        new Route<>(
            type,
            action,
            needsLogin,
            reader,
            owner,
            owner::offer,
            handler,
            counts.of(type + "/" + action),
            false);
    ServiceCell holder = routes.add(key(type, action), owner, route);
    if (holder != null) {
      throw owner.conflict("the route " + route, holder);
    }
    if (type != Protocol.SESSION && type != Protocol.ROOMS) {
      owner.advertise(Capability.ROUTE, route.toString());
    }
  }

  /** Creates a room's route. It isn't in the table, because only players with a seat may use it. */
  public Route<RawData> intoRoom(
      String kind,
      ServiceCell service,
      Consumer<Message> entrance,
      Consumer<ClientRequest<RawData>> handler) {
    return new Route<>(
        Protocol.IN_ROOM,
        0,
        true,
        service.plugin().values().dataType(RawData.class),
        service,
        entrance,
        handler,
        counts.of(Protocol.IN_ROOM + "/" + kind),
        false);
  }

  /** Creates a route whose requests {@code forward} sends to another node, on their thread. */
  @SuppressWarnings("unchecked") // A route gets only the requests that were made for it.
  public Route<RawData> relay(
      int type,
      int action,
      boolean needsLogin,
      ServiceCell service,
      Consumer<ClientRequest<RawData>> forward) {
    Consumer<Message> entrance =
        message -> {
          ClientRequest<RawData> request = (ClientRequest<RawData>) message;
          try {
            forward.accept(request);
          } catch (RuntimeException failure) {
            request.fail(failure);
          }
          boolean unused = request.settleUnlessAwaited();
        };
    return new Route<>(
        type,
        action,
        needsLogin,
        service.plugin().values().dataType(RawData.class),
        service,
        entrance,
        forward,
        counts.of("relay"),
        true);
  }

  public @Nullable Route<?> find(int type, int action) {
    return routes.get(key(type, action));
  }

  public List<Route<?>> all() {
    return List.copyOf(new TreeMap<>(routes.all()).values());
  }

  private static long key(int type, int action) {
    return (long) type << Integer.SIZE | action;
  }
}
