package dev.tactus.api.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** An HTTP request, sent by a service or received by one. Immutable. */
public final class HttpRequest {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private final String method;
  private final URI uri;
  private final Map<String, String> headers;
  private final byte[] body;
  private final Duration timeout;

  private HttpRequest(
      String method, URI uri, Map<String, String> headers, byte[] body, Duration timeout) {
    this.method = method;
    this.uri = uri;
    this.headers = headers;
    this.body = body;
    this.timeout = timeout;
  }

  /** A request with no headers and no body, and a timeout of 10 s. */
  public static HttpRequest of(String method, String uri) {
    return new HttpRequest(method, URI.create(uri), Map.of(), new byte[0], DEFAULT_TIMEOUT);
  }

  /** A copy with these headers too. */
  public HttpRequest withHeaders(Map<String, String> more) {
    return new HttpRequest(method, uri, Headers.merge(headers, more), body, timeout);
  }

  /** A copy with this body. */
  public HttpRequest withBody(byte[] bytes) {
    return new HttpRequest(method, uri, headers, bytes.clone(), timeout);
  }

  /** A copy with this body, in UTF-8. */
  public HttpRequest withBody(String text) {
    return withBody(text.getBytes(UTF_8));
  }

  /** A copy that waits this long for the whole response. */
  public HttpRequest withTimeout(Duration limit) {
    return new HttpRequest(method, uri, headers, body, limit);
  }

  /** The method, such as {@code POST}. */
  public String method() {
    return method;
  }

  /** The address; only the path and query, in a request that was received. */
  public URI uri() {
    return uri;
  }

  /** The first value of a query parameter, decoded. */
  public Optional<String> query(String name) {
    return Arrays.stream(requireNonNullElse(uri.getRawQuery(), "").split("&"))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> URLDecoder.decode(pair[0], UTF_8).equals(name))
        .map(pair -> pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "")
        .findFirst();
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

  /** How long the sender waits for the whole response. */
  public Duration timeout() {
    return timeout;
  }
}
