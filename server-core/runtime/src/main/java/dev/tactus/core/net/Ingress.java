package dev.tactus.core.net;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.spi.wire.Codec;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Receives connections and HTTP requests from the listeners. Called on network threads. */
public interface Ingress {
  /** While it is false, a new connection is closed at once. */
  boolean isAdmitting();

  boolean isStopping();

  Link.Handler accept(Link link, Codec codec, String listener, String address);

  /**
   * The answer from a plugin's {@code web} folder, if it has one and no route takes the request.
   */
  Optional<WebResponse> page(HttpRequest request);

  /** Answers any other HTTP request, within the request timeout; the stage never fails. */
  CompletionStage<HttpResponse> serve(HttpRequest request);
}
