package dev.tactus.core.session;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds the route for a client's request, on this node or another. Safe on any thread. */
public interface RequestRouter {
  /** Null if nothing serves it. */
  @Nullable Route<?> find(int type, int action);

  boolean hasRoute(HttpRequest request);

  /** The stage never fails. */
  CompletableFuture<HttpResponse> serve(HttpRequest request);

  /** The router of a node that serves everything itself. */
  record Local(RouteTable routes, HttpRoutes httpRoutes) implements RequestRouter {
    @Override
    public @Nullable Route<?> find(int type, int action) {
      return routes.find(type, action);
    }

    @Override
    public boolean hasRoute(HttpRequest request) {
      return httpRoutes.has(request);
    }

    @Override
    public CompletableFuture<HttpResponse> serve(HttpRequest request) {
      return httpRoutes.serve(request);
    }
  }
}
