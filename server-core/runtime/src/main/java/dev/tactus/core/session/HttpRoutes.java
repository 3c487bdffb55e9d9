package dev.tactus.core.session;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Registrations;
import dev.tactus.core.service.RequestMessage;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which service answers which HTTP method and path. Safe on any thread. */
public final class HttpRoutes {
  private record Entry(ServiceCell owner, Consumer<Call<HttpRequest>> handler) {}

  private final Registrations<String, Entry> routes = new Registrations<>();
  private final Pages pages = new Pages();
  private final Scheduler clock;
  private final Duration timeout;
  private final Values values;

  public HttpRoutes(Scheduler clock, Duration timeout, Values values) {
    this.clock = clock;
    this.timeout = timeout;
    this.values = values;
  }

  /** Adds a route for as long as its owner lives. Call on the owner's turn. */
  public void add(
      ServiceCell owner, String method, String path, Consumer<Call<HttpRequest>> handler) {
    if (!path.startsWith("/") || path.equals("/ws")) {
      throw new IllegalArgumentException("an HTTP path starts with '/' and isn't /ws: " + path);
    }
    String key = method.toUpperCase(Locale.ROOT) + " " + path;
    ServiceCell holder = routes.add(key, owner, new Entry(owner, handler));
    if (holder != null) {
      throw owner.conflict("the route " + key, holder);
    }
    owner.advertise(Capability.HTTP_ROUTE, key);
  }

  public Pages pages() {
    return pages;
  }

  public List<String> all() {
    return routes.all().keySet().stream().sorted().toList();
  }

  public static String keyOf(HttpRequest request) {
    return request.method() + " " + request.uri().getPath();
  }

  public boolean has(HttpRequest request) {
    return routes.get(keyOf(request)) != null;
  }

  public CompletableFuture<HttpResponse> serve(HttpRequest request) {
    String key = keyOf(request);
    Entry route = routes.get(key);
    if (route == null) {
      return CompletableFuture.completedFuture(
          responseTo(new TactusException(404, "no_route", "Nothing serves " + key + ".")));
    }
    Exchange exchange = new Exchange(route, request);
    Scheduler.Alarm alarm = clock.after(timeout, () -> exchange.reject(Failures.timeout()));
    exchange.response.thenRun(alarm::cancel);
    route.owner().offer(exchange);
    return exchange.response;
  }

  public HttpResponse responseTo(TactusException failure) {
    record Body(String reason, String msg) {}
    return json(failure.code(), values.encode(new Body(failure.reason(), failure.getMessage())));
  }

  private static HttpResponse json(int status, Json body) {
    return HttpResponse.of(status, body.json())
        .withHeaders(Map.of("Content-Type", "application/json"));
  }

  private final class Exchange extends RequestMessage {
    final CompletableFuture<HttpResponse> response = new CompletableFuture<>();
    private final Entry route;
    private final HttpRequest request;

    Exchange(Entry route, HttpRequest request) {
      super(route.owner(), clock.nanos() + timeout.toNanos());
      this.route = route;
      this.request = request;
    }

    @Override
    protected void handle() {
      route.handler().accept(asCall(request));
    }

    @Override
    protected void sendReply(@Nullable Object value) {
      if (value instanceof HttpResponse whole) {
        response.complete(whole);
      } else if (value == null) {
        response.complete(HttpResponse.of(200, new byte[0]));
      } else {
        response.complete(json(200, callee.plugin().values().encode(value)));
      }
    }

    @Override
    protected void sendFailure(TactusException failure) {
      response.complete(responseTo(failure));
    }
  }
}
