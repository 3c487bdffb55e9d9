package dev.tactus.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Routes a request. The health checks are open, the page needs an allowed host and origin, and the
 * rest needs the token too.
 */
final class Site implements HttpHandler {
  private static final String API = "/api/";
  private static final Pattern PAGE_FILE = Pattern.compile("/[a-z-]+\\.(html|css|js|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private final PluginContext plugin;
  private final Guard guard;
  private final Api api;

  /** Keeps slow operations from taking the last threads, which the health checks need. */
  private final Semaphore permits = new Semaphore(Listener.THREADS - 4);

  Site(PluginContext plugin, Guard guard, Api api) {
    this.plugin = plugin;
    this.guard = guard;
    this.api = api;
  }

  /**
   * After an exception the exchange is left open, so the server aborts it and a partial response
   * can't look complete.
   */
  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Reply reply = new Reply(exchange);
    try {
      route(exchange, reply);
    } catch (TactusException refusal) {
      reply.json(refusal.code(), Json.failure(refusal));
    } catch (RuntimeException bug) {
      plugin.log().error("A request to the console has failed", bug);
      reply.json(500, Json.failure(new TactusException(500, "internal_error", bug.toString())));
    }
    exchange.close();
  }

  private void route(HttpExchange exchange, Reply reply) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/healthz")) {
      new Probes(plugin.platform().node()).answerHealth(reply);
      return;
    }
    if (path.equals("/readyz")) {
      new Probes(plugin.platform().node()).answerReadiness(reply);
      return;
    }
    guard.requireOwnSite(exchange.getRequestHeaders());
    if (path.equals("/metrics")) {
      guard.requireToken(exchange.getRequestHeaders());
      reply.text(200, Prometheus.CONTENT_TYPE, Prometheus.of(plugin.metrics().readings()));
    } else if (path.startsWith(API)) {
      guard.requireToken(exchange.getRequestHeaders());
      serveApi(path.substring(API.length()), exchange, reply);
    } else {
      servePage(path.equals("/") ? "/index.html" : path, reply);
    }
  }

  private void serveApi(String word, HttpExchange exchange, Reply reply) throws IOException {
    if (!permits.tryAcquire()) {
      throw new TactusException(503, "overloaded", "the console has too many requests in progress");
    }
    try {
      api.serve(word, exchange, reply);
    } finally {
      permits.release();
    }
  }

  private static void servePage(String path, Reply reply) throws IOException {
    Matcher name = PAGE_FILE.matcher(path);
    try (InputStream file =
        name.matches() ? Site.class.getResourceAsStream("/page" + path) : null) {
      if (file == null) {
        throw new TactusException(404, "not_found", "the console has no such page");
      }
      reply.bytes(200, Objects.requireNonNull(TYPES.get(name.group(1))), file.readAllBytes());
    }
  }
}
