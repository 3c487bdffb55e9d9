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
import dev.tactus.core.net.Ingress;
import dev.tactus.core.net.Link;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.service.Topics;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import dev.tactus.core.value.Values;
import dev.tactus.spi.wire.Codec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where clients come in: it keeps the open connections, and lets them finish at a stop. */
public final class Gateway implements Ingress {
  final Conf conf;
  final Scheduler clock;
  final RouteTable routes;
  final Values values;
  final HttpRoutes httpRoutes;
  final Topics topics;
  final Sessions sessions;
  final Throttle pushWarnings;

  private final Set<ClientConnection> peers = ConcurrentHashMap.newKeySet();
  private final Map<HttpRequest, CompletableFuture<?>> httpInFlight = new ConcurrentHashMap<>();
  private volatile List<RequestFilter> filters = List.of();
  private volatile boolean stopping;
  private volatile boolean admitting = true;

  public Gateway(
      Conf conf,
      Services services,
      RouteTable routes,
      HttpRoutes httpRoutes,
      Sessions sessions,
      Values values) {
    this.sessions = sessions;
    this.conf = conf;
    this.clock = services.clock();
    this.topics = services.topics();
    this.pushWarnings = new Throttle(clock, Duration.ofSeconds(5));
    this.routes = routes;
    this.httpRoutes = httpRoutes;
    this.values = values;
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

  public void setFilters(List<RequestFilter> filters) {
    this.filters = List.copyOf(filters);
  }

  @Override
  public Link.Handler accept(Link link, Codec codec, String listener, String address) {
    ClientConnection peer =
        new ClientConnection(
            this, link, codec, new Connection(sessions.nextNumber(), listener, address));
    peers.add(peer);
    return peer;
  }

  @Override
  public CompletionStage<HttpResponse> serve(HttpRequest request) {
    if (stopping) {
      return CompletableFuture.completedStage(httpRoutes.responseTo(Failures.stopping()));
    }
    CompletableFuture<HttpResponse> response = httpRoutes.serve(request);
    httpInFlight.put(request, response);
    response.thenRun(() -> httpInFlight.remove(request));
    return response;
  }

  /** Throws the failure that keeps a request from its handler, if there is one. */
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
    for (RequestFilter filter : filters) {
      enforce(filter.check(request));
    }
  }

  static void enforce(Verdict verdict) {
    if (requireNonNull(verdict, "a filter or gate gave no verdict")
        instanceof Verdict.Refuse refusal) {
      throw new TactusException(403, refusal.reason(), refusal.message());
    }
  }

  static Player requireLogin(@Nullable Player player) {
    if (player == null) {
      throw new TactusException(401, "login_required", "Log in first.");
    }
    return player;
  }

  void onClosed(ClientConnection peer) {
    peers.remove(peer);
    topics.raise(new Event.ConnectionClosed(peer.connection));
    sessions.others.onClosed(peer.connection);
  }

  /** Refuses new requests, closes each connection once it has its answers, and then completes. */
  public CompletableFuture<Void> drain() {
    stopping = true;
    return Stages.all(
        Stream.concat(peers.stream().map(ClientConnection::finish), httpInFlight.values().stream())
            .toList());
  }

  /** Answers what is still in flight with 503. */
  public void abandon() {
    peers.forEach(peer -> peer.abandon(Failures.stopping()));
  }
}
