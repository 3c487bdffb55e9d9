package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagesTest {
  private final Pages pages = new Pages();

  @BeforeEach
  void addFiles() {
    pages.add("game", Map.of("index.html", "<p>".getBytes(UTF_8), "js/a b.js", new byte[3]));
  }

  private HttpResponse get(String path) {
    return pages.serve(HttpRequest.of("GET", path)).orElseThrow();
  }

  @Test
  void filesAreServedWithTheirTypes() {
    assertThat(get("/game/").text()).isEqualTo("<p>");
    assertThat(get("/game/js/a%20b.js?v=2").headers())
        .containsEntry("Content-Type", "text/javascript; charset=utf-8");
    assertThat(get("/").text()).contains("./game/");
  }

  @Test
  void aFolderGetsItsSlashAndKeepsItsQuery() {
    assertThat(get("/game?room=1").headers()).containsEntry("Location", "/game/?room=1");
  }

  @Test
  void anUnchangedFileIsNotSentAgain() {
    Map<String, String> held = Map.of("If-None-Match", get("/game/").headers().get("ETag"));
    assertThat(pages.serve(HttpRequest.of("GET", "/game/").withHeaders(held)))
        .map(HttpResponse::status)
        .contains(304);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/game/../game/index.html", "/game/%2e%2e/x", "/other/", "/game/js/"})
  void nothingElseIsServed(String path) {
    assertThat(pages.serve(HttpRequest.of("GET", path))).isEmpty();
  }
}
