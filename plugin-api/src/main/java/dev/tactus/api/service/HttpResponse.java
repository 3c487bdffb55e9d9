package dev.tactus.api.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** An HTTP response, received by a service or sent by one. Immutable. */
public final class HttpResponse {
  private final int status;
  private final Map<String, String> headers;
  private final byte[] body;

  private HttpResponse(int status, Map<String, String> headers, byte[] body) {
    if (status < 200 || status > 999) {
      throw new IllegalArgumentException("not the status of a final response: " + status);
    }
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  /** A response with no headers. */
  public static HttpResponse of(int status, byte[] body) {
    return new HttpResponse(status, Map.of(), body.clone());
  }

  /** A response in plain UTF-8 text. */
  public static HttpResponse of(int status, String text) {
    return of(status, text.getBytes(UTF_8))
        .withHeaders(Map.of("Content-Type", "text/plain; charset=utf-8"));
  }

  /** A copy with these headers too. */
  public HttpResponse withHeaders(Map<String, String> more) {
    return new HttpResponse(status, Headers.merge(headers, more), body);
  }

  /** The status, such as 200. */
  public int status() {
    return status;
  }

  /** The headers, looked up in any letter case. Repeated ones are joined by commas. */
  public Map<String, String> headers() {
    return headers;
  }

  /** A copy of the body. */
  public byte[] body() {
    return body.clone();
  }

  /** The body, as UTF-8. */
  public String text() {
    return new String(body, UTF_8);
  }
}
