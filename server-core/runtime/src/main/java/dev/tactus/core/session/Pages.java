package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.value.Sha256;
import java.net.URLConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The files in plugins' {@code web} folders, which are served from memory. Safe on any thread. */
public final class Pages {
  private static final String INDEX = "index.html";

  /** Content types that the JDK doesn't know, or would send without a character set. */
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "mjs", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "txt", "text/plain; charset=utf-8",
          "wasm", "application/wasm");

  private final Map<String, Map<String, HttpResponse>> byPlugin = new ConcurrentHashMap<>();

  /** Serves these files, by their relative paths, at {@code /<plugin>/}. */
  public void add(String plugin, Map<String, byte[]> files) {
    Map<String, HttpResponse> responses = new HashMap<>();
    files.forEach((path, content) -> responses.put(path, responseWith(path, content)));
    byPlugin.put(plugin, responses);
  }

  private static HttpResponse responseWith(String path, byte[] content) {
    String known = TYPES.get(path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
    String guessed =
        requireNonNullElse(
            URLConnection.guessContentTypeFromName(path), "application/octet-stream");
    return HttpResponse.of(200, content)
        .withHeaders(
            Map.of(
                "Content-Type",
                requireNonNullElse(known, guessed),
                "Cache-Control",
                "no-cache",
                "ETag",
                '"' + Sha256.hex(content) + '"'));
  }

  /** The paths of the plugins that have a front page. */
  public List<String> fronts() {
    return byPlugin.entrySet().stream()
        .filter(plugin -> plugin.getValue().containsKey(INDEX))
        .map(plugin -> "/" + plugin.getKey() + "/")
        .sorted()
        .toList();
  }

  Optional<HttpResponse> serve(HttpRequest request) {
    String path = requireNonNullElse(request.uri().getPath(), "");
    if (!request.method().equals("GET") || !path.startsWith("/")) {
      return Optional.empty();
    }
    if (path.equals("/")) {
      return fronts().isEmpty() ? Optional.empty() : Optional.of(listing());
    }
    if (find(path + "/").isPresent()) {
      String query = request.uri().getRawQuery();
      String folder = request.uri().getRawPath() + "/" + (query == null ? "" : "?" + query);
      return Optional.of(HttpResponse.of(302, "").withHeaders(Map.of("Location", folder)));
    }
    String held = request.headers().get("If-None-Match");
    return find(path)
        .map(
            file ->
                Objects.equals(held, file.headers().get("ETag"))
                    ? HttpResponse.of(304, new byte[0])
                    : file);
  }

  private Optional<HttpResponse> find(String path) {
    String[] parts = (path.endsWith("/") ? path + INDEX : path).split("/", 3);
    return parts.length < 3
        ? Optional.empty()
        : Optional.ofNullable(byPlugin.getOrDefault(parts[1], Map.of()).get(parts[2]));
  }

  /** Plugin ids need no escaping, since they have no characters that are special in HTML. */
  private HttpResponse listing() {
    String links =
        fronts().stream()
            .map(path -> "<li><a href=\".%s\">%s</a>".formatted(path, path.replace("/", "")))
            .collect(Collectors.joining());
    String page = "<!doctype html><title>Tactus</title><h1>Tactus</h1><ul>" + links + "</ul>";
    return responseWith(INDEX, page.getBytes(UTF_8));
  }
}
