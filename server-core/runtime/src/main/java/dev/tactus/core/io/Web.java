package dev.tactus.core.io;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.util.concurrent.CompletionStage;

/** Sends services' HTTP requests: over the network, or to a test's fake. */
public interface Web {
  /** Sends a request. {@code over} completes when nobody waits for the response any more. */
  CompletionStage<HttpResponse> send(HttpRequest request, CompletionStage<?> over);
}
