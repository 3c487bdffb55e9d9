package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.RequestFilter;
import dev.tactus.api.TactusException;
import dev.tactus.api.Verdict;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.config.Conf;
import dev.tactus.core.datagram.DatagramOffers;
import dev.tactus.core.net.Ingress;
import dev.tactus.core.net.Link;
import dev.tactus.core.net.WebResponse;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Values;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Inbound;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where clients come in. It tracks their connections, and lets them finish at a stop. */
public final class Gateway implements Ingress {
  static final String LOGIN_REQUIRED = "login_required";

  final Conf conf;
  final Scheduler clock;
  final RequestRouter router;
  final RoomRouter rooms;
  final DatagramOffers datagrams;
  final RequestCounts counts;
  final SessionLifecycle lifecycle;
  final Values values;
  private final HttpRoutes httpRoutes;
  private final Supplier<List<RequestFilter>> filters;
  final Sessions sessions;
  final Throttle pushWarnings;

  private final Map<Long, ClientConnection> clients = new ConcurrentHashMap<>();
  private final Map<HttpRequest, CompletableFuture<?>> httpInFlight = new ConcurrentHashMap<>();
  private volatile boolean stopping;
  private volatile boolean admitting = true;

  public Gateway(
      Conf conf,
      SessionLifecycle lifecycle,
      RequestRouter router,
      RoomRouter rooms,
      DatagramOffers datagrams,
      RouteTable routes,
      HttpRoutes httpRoutes,
      Supplier<List<RequestFilter>> filters) {
    this.conf = conf;
    this.lifecycle = lifecycle;
    this.sessions = lifecycle.sessions;
    this.clock = lifecycle.clock;
    this.values = lifecycle.cell.plugin().values();
    this.router = router;
    this.rooms = rooms;
    this.datagrams = datagrams;
    this.counts = routes.counts;
    this.httpRoutes = httpRoutes;
    this.filters = filters;
    this.pushWarnings = new Throttle(clock, Duration.ofSeconds(5));
  }

  public void setAdmitting(boolean admitting) {
    this.admitting = admitting;
  }

  @Override
  public boolean isAdmitting() {
    return admitting;
  }

  @Override
  public boolean isStopping() {
    return stopping;
  }

  @Override
  public Link.Handler accept(Link link, Codec codec, String listener, String address) {
    ClientConnection client =
        new ClientConnection(
            this, link, codec, new Connection(sessions.nextNumber(), listener, address));
    clients.put(client.connection.id(), client);
    return client;
  }

  @Override
  public Optional<WebResponse> page(HttpRequest request) {
    return stopping || router.hasRoute(request)
        ? Optional.empty()
        : httpRoutes.pages().serve(request);
  }

  @Override
  public CompletionStage<HttpResponse> serve(HttpRequest request) {
    if (stopping) {
      return CompletableFuture.completedStage(httpRoutes.responseTo(Failures.stopping()));
    }
    CompletableFuture<HttpResponse> response = router.serve(request);
    httpInFlight.put(request, response);
    response.thenRun(() -> httpInFlight.remove(request));
    return response;
  }

  /** Passes a request that another gate received to the handler of a route on this node. */
  public <T> void dispatch(RequestSource from, Inbound envelope, Route<T> route, RawData data) {
    ClientRequest<T> request =
        new ClientRequest<>(
            from, envelope, route, clock.nanos() + conf.limits().requestTimeout().toNanos());
    admit(request, route);
    request.setData(route.dataType().read(data), () -> data);
    route.entrance().accept(request);
  }

  /** Throws if the request needs a login, the node is stopping, or a filter refuses it. */
  void admit(RequestFilter.Incoming request, Route<?> route) {
    if (route.needsLogin()) {
      request.player();
    }
    if (stopping) {
      throw Failures.stopping();
    }
    if (route.isRelay()) {
      return;
    }
    for (RequestFilter filter : filters.get()) {
      enforce(filter.check(request));
    }
  }

  /** Sends a client the failure of a message that needed no reply. */
  public void tellFailure(long connection, Inbound envelope, TactusException failure) {
    Optional.ofNullable(clients.get(connection))
        .ifPresent(client -> client.sendFailure(envelope, failure));
  }

  static void enforce(Verdict verdict) {
    if (requireNonNull(verdict, "a filter or gate gave no verdict")
        instanceof Verdict.Refuse refusal) {
      throw new TactusException(403, refusal.reason(), refusal.message());
    }
  }

  static Player requireLogin(@Nullable Player player) {
    if (player == null) {
      throw new TactusException(401, LOGIN_REQUIRED, "Log in first.");
    }
    return player;
  }

  void onClosed(ClientConnection client) {
    clients.remove(client.connection.id());
    lifecycle.directory.raise(new Event.ConnectionClosed(client.connection), client.player());
  }

  /** Refuses new requests, and closes each connection once its requests are answered. */
  public CompletableFuture<Void> drain() {
    stopping = true;
    return Stages.all(
        Stream.concat(
                clients.values().stream().map(ClientConnection::finish),
                httpInFlight.values().stream())
            .toList());
  }

  /** Answers what is still in flight with 503. */
  public void abandon() {
    clients.values().forEach(client -> client.abandon(Failures.stopping()));
  }
}
