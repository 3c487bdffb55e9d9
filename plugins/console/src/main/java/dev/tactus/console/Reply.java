package dev.tactus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;

/** Writes an HTTP response, with the headers that keep other sites away from it. */
final class Reply {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final HttpExchange exchange;

  Reply(HttpExchange exchange) {
    this.exchange = exchange;
  }

  void json(int status, JsonNode value) throws IOException {
    text(status, "application/json", value + "\n");
  }

  void text(int status, String type, String text) throws IOException {
    bytes(status, type, text.getBytes(UTF_8));
  }

  void bytes(int status, String type, byte[] body) throws IOException {
    boolean hasBody = body.length > 0 && !exchange.getRequestMethod().equals("HEAD");
    OutputStream out = begin(status, type + "; charset=utf-8", hasBody ? body.length : -1);
    if (hasBody) {
      out.write(body);
    }
  }

  /** Sends the headers with the first bytes, so that an error can still be sent until then. */
  OutputStream file(String type) {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        (hasBegun() ? exchange.getResponseBody() : begin(200, type, 0))
            .write(bytes, offset, length);
      }
    };
  }

  private boolean hasBegun() {
    return exchange.getResponseCode() != -1;
  }

  private OutputStream begin(int status, String type, long length) throws IOException {
    if (hasBegun()) {
      throw new IOException("a response that has begun can only be cut short");
    }
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type);
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Referrer-Policy", "same-origin");
    headers.set("Cache-Control", "no-store");
    if (status == 401) {
      headers.set("WWW-Authenticate", "Bearer");
    }
    exchange.sendResponseHeaders(status, length);
    return exchange.getResponseBody();
  }
}
