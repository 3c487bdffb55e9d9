package dev.tactus.core.net;

import dev.tactus.api.service.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * An HTTP response whose body, unlike that of an {@link HttpResponse}, is never copied whole. Many
 * downloads can thus share one file.
 */
public record WebResponse(int status, Map<String, String> headers, ByteBuffer body) {
  public static WebResponse of(HttpResponse response) {
    return new WebResponse(response.status(), response.headers(), ByteBuffer.wrap(response.body()));
  }

  public HttpResponse copy() {
    byte[] bytes = new byte[body.remaining()];
    body.get(body.position(), bytes);
    return HttpResponse.of(status, bytes).withHeaders(headers);
  }
}
