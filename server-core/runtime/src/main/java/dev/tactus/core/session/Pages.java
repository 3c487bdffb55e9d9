package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.core.net.WebResponse;
import dev.tactus.core.session.PageTypes.Encoding;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files in plugins' {@code web} folders, which are served from memory. Safe on any thread. */
public final class Pages {
  private static final String INDEX = "index.html";
  private static final Set<String> METHODS = Set.of("GET", "HEAD");

  private final Map<String, Map<String, Page>> byPlugin = new ConcurrentHashMap<>();

  /** Serves these files, by their relative paths, at {@code /<plugin>/}. It keeps the arrays. */
  public void add(String plugin, Map<String, byte[]> files) {
    Map<String, Page> pages = new HashMap<>();
    files.forEach((path, content) -> pages.put(path, new Page(content)));
    byPlugin.put(plugin, pages);
  }

  /** The paths of the plugins that have a front page. */
  public List<String> fronts() {
    return byPlugin.entrySet().stream()
        .filter(plugin -> plugin.getValue().containsKey(INDEX))
        .map(plugin -> "/" + plugin.getKey() + "/")
        .sorted()
        .toList();
  }

  Optional<WebResponse> serve(HttpRequest request) {
    String path = requireNonNullElse(request.uri().getPath(), "");
    if (!METHODS.contains(request.method()) || !path.startsWith("/")) {
      return Optional.empty();
    }
    if (path.equals("/")) {
      return fronts().isEmpty()
          ? Optional.empty()
          : Optional.of(listing().answer(request.headers(), PageTypes.describe(INDEX)));
    }
    if (serve(request, path + "/" + INDEX).isPresent()) {
      String query = request.uri().getRawQuery();
      String folder = request.uri().getRawPath() + "/" + (query == null ? "" : "?" + query);
      return Optional.of(new WebResponse(302, Map.of("Location", folder), ByteBuffer.allocate(0)));
    }
    return serve(request, path.endsWith("/") ? path + INDEX : path);
  }

  /** A compressed copy beside the file is sent in its place, if the client can unpack it. */
  private Optional<WebResponse> serve(HttpRequest request, String path) {
    String accepted = request.headers().getOrDefault("Accept-Encoding", "");
    List<Encoding> copies =
        Stream.of(Encoding.values()).filter(one -> find(path + one.suffix).isPresent()).toList();
    Optional<Encoding> chosen = copies.stream().filter(one -> one.isAmong(accepted)).findFirst();
    Map<String, String> description =
        chosen.map(one -> PageTypes.describe(path, one)).orElseGet(() -> PageTypes.describe(path));
    if (!copies.isEmpty()) {
      description.put("Vary", "Accept-Encoding");
    }
    return find(path + chosen.map(one -> one.suffix).orElse(""))
        .map(page -> page.answer(request.headers(), description));
  }

  private Optional<Page> find(String path) {
    String[] parts = path.split("/", 3);
    return parts.length < 3
        ? Optional.empty()
        : Optional.ofNullable(byPlugin.getOrDefault(parts[1], Map.of()).get(parts[2]));
  }

  /** Plugin ids need no escaping, since they have no characters that are special in HTML. */
  private Page listing() {
    String links =
        fronts().stream()
            .map(path -> "<li><a href=\".%s\">%s</a>".formatted(path, path.replace("/", "")))
            .collect(Collectors.joining());
    String page = "<!doctype html><title>Tactus</title><h1>Tactus</h1><ul>" + links + "</ul>";
    return new Page(page.getBytes(UTF_8));
  }
}
