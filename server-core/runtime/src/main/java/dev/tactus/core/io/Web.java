package dev.tactus.core.io;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.util.concurrent.CompletionStage;

/** What carries services' HTTP requests: the network, or a test's stand-in. */
public interface Web {
  /** Sends a request. {@code over} completes when nobody waits for the response any more. */
  CompletionStage<HttpResponse> send(HttpRequest request, CompletionStage<?> over);
}
