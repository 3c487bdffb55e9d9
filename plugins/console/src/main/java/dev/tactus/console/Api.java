package dev.tactus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.stream.Stream;

/** Serves {@code /api/WORD} to a caller who has shown the token. */
final class Api {
  private static final int LARGEST_BODY = 64 * 1024;

  private final PluginContext plugin;
  private final OperationRouter router;
  private final Audit audit;

  Api(PluginContext plugin, OperationRouter router, Audit audit) {
    this.plugin = plugin;
    this.router = router;
    this.audit = audit;
  }

  void serve(String word, HttpExchange exchange, Reply reply) throws IOException {
    Operation operation =
        Operation.named(word)
            .orElseThrow(() -> new TactusException(404, "not_found", "the API has no " + word));
    String method = operation.kind.method;
    if (!exchange.getRequestMethod().equals(method)) {
      exchange.getResponseHeaders().set("Allow", method);
      throw new TactusException(405, "wrong_method", word + " takes a " + method);
    }
    Arguments arguments =
        Arguments.check(operation, addQuery(exchange.getRequestURI(), body(exchange)));
    audit.asked(exchange.getRemoteAddress().getAddress().getHostAddress(), operation, arguments);
    try {
      switch (operation) {
        case BACKUP -> backUp(arguments, reply);
        case DOWNLOAD -> download(arguments, reply.file("application/octet-stream"));
        // The page shows this as it is, since parsing it there would round large numbers.
        case EXPORT ->
            reply.text(
                200, "application/json", router.ask(operation, arguments).toPrettyString() + "\n");
        default -> reply.json(200, router.ask(operation, arguments));
      }
    } catch (TactusException | IOException failure) {
      audit.failed(operation, String.valueOf(failure.getMessage()));
      throw failure instanceof TactusException refusal
          ? refusal
          : new TactusException(500, "io_failed", failure.toString());
    }
  }

  private void backUp(Arguments arguments, Reply reply) throws IOException {
    if (arguments.count(Arguments.NODE).orElse(router.self()) != router.self()) {
      throw Arguments.mistake("a backup is of the node whose console is asked");
    }
    plugin.platform().node().backUp(reply.file("application/zip"));
  }

  private void download(Arguments arguments, OutputStream out) throws IOException {
    ObjectNode next = arguments.values().deepCopy();
    long offset = 0;
    byte[] bytes;
    do {
      JsonNode part = router.ask(Operation.DOWNLOAD, new Arguments(next.put("offset", offset)));
      next.set(Arguments.NODE, part.path("node"));
      bytes = Base64.getDecoder().decode(part.path("bytes").asText());
      out.write(bytes);
      offset += bytes.length;
    } while (bytes.length > 0);
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    byte[] bytes = exchange.getRequestBody().readNBytes(LARGEST_BODY + 1);
    if (bytes.length > LARGEST_BODY) {
      throw new TactusException(413, "too_large", "a body has at most " + LARGEST_BODY + " bytes");
    }
    try {
      JsonNode body = Json.MAPPER.readTree(bytes);
      return body.isMissingNode() ? Json.object() : body;
    } catch (JsonProcessingException malformed) {
      throw Arguments.mistake("the body isn't JSON: " + malformed.getOriginalMessage());
    }
  }

  private static JsonNode addQuery(URI uri, JsonNode body) {
    if (uri.getRawQuery() != null && body instanceof ObjectNode values) {
      Stream.of(uri.getRawQuery().split("&"))
          .filter(pair -> !pair.isEmpty())
          .map(pair -> pair.split("=", 2))
          .forEach(
              pair ->
                  values.put(
                      URLDecoder.decode(pair[0], UTF_8),
                      pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8)));
    }
    return body;
  }
}
