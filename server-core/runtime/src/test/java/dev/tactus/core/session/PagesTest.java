package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PagesTest {
  private final Pages pages = new Pages();

  /** Each file holds its own name, apart from two. */
  @BeforeEach
  void addFiles() {
    Map<String, byte[]> files = new HashMap<>();
    String names =
        "js/a b.js,u.wasm.br,u.framework.js.gz,u.data.br,u.data.gz,u.symbols.json.br,u.js.unityweb,"
            + "saves.tar.gz,g.wasm,g.wasm.br,g.wasm.gz,g.pck";
    Stream.of(names.split(",")).forEach(name -> files.put(name, name.getBytes(UTF_8)));
    files.put("index.html", "<p>".getBytes(UTF_8));
    files.put("digits", "0123456789".getBytes(UTF_8));
    pages.add("game", files);
  }

  private HttpResponse get(String path, String... namesAndValues) {
    HttpRequest request = HttpRequest.of("GET", path);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      request = request.withHeaders(Map.of(namesAndValues[i], namesAndValues[i + 1]));
    }
    return pages.serve(request).orElseThrow().copy();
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          If-None-Match | TAG          | 304
          If-None-Match | W/TAG        | 304
          If-None-Match | "old", W/TAG | 304
          If-None-Match | *            | 304
          If-None-Match | "old"        | 206
          If-Match      | TAG          | 206
          If-Match      | W/TAG        | 412
          If-Range      | TAG          | 206
          If-Range      | W/TAG        | 200
          If-Range      | "old"        | 200
          """)
  void aConditionIsJudgedByTheTag(String header, String tags, int status) {
    String tag = get("/game/").headers().get("ETag");
    HttpResponse response = get("/game/", header, tags.replace("TAG", tag), "Range", "bytes=1-");

    assertThat(response.status()).isEqualTo(status);
    assertThat(response.headers()).containsEntry("ETag", tag);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bytes=2-3                     | 206 | 23         | bytes 2-3/10
          bytes=7-                      | 206 | 789        | bytes 7-9/10
          bytes=-2                      | 206 | 89         | bytes 8-9/10
          bytes=-20                     | 206 | 0123456789 | bytes 0-9/10
          bytes=9-99999999999999999999  | 206 | 9          | bytes 9-9/10
          bytes=10-                     | 416 | ''         | bytes */10
          bytes=-0                      | 416 | ''         | bytes */10
          bytes=0-1,4-5                 | 200 | 0123456789 |
          lines=1-2                     | 200 | 0123456789 |
          """)
  void aRangeGetsItsBytes(String range, int status, String body, String contentRange) {
    HttpResponse response = get("/game/digits", "Range", range);

    assertThat(response.status()).isEqualTo(status);
    assertThat(response.text()).isEqualTo(body);
    assertThat(response.headers().get("Content-Range")).isEqualTo(contentRange);
  }

  @ParameterizedTest
  @CsvSource({
    "u.wasm.br,application/wasm,br",
    "u.framework.js.gz,text/javascript; charset=utf-8,gzip",
    "u.data.br,application/octet-stream,br",
    "u.data.gz,application/gzip,gzip",
    "u.symbols.json.br,application/json,br",
    "u.js.unityweb,application/octet-stream,",
    "g.wasm,application/wasm,",
    "g.pck,application/octet-stream,",
    "saves.tar.gz,application/gzip,"
  })
  void aBuildsFilesHaveTheirTypesAndEncodings(String name, String type, String encoding) {
    HttpResponse response = get("/game/" + name);

    assertThat(response.text()).isEqualTo(name);
    assertThat(response.headers()).containsEntry("Content-Type", type);
    assertThat(response.headers().get("Content-Encoding")).isEqualTo(encoding);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gzip, deflate, br    | g.wasm.br | br
          gzip;q=0.5, br ; q=0 | g.wasm.gz | gzip
          br;q=0.0,gzip;q=0    | g.wasm    |
          identity             | g.wasm    |
          """)
  void aCompressedCopyIsSentToThoseWhoTakeIt(String accepted, String file, String encoding) {
    HttpResponse response = get("/game/g.wasm", "Accept-Encoding", accepted);

    assertThat(response.text()).isEqualTo(file);
    assertThat(response.headers().get("Content-Encoding")).isEqualTo(encoding);
    assertThat(response.headers())
        .containsEntry("Content-Type", "application/wasm")
        .containsEntry("Vary", "Accept-Encoding")
        .containsEntry("ETag", get("/game/" + file).headers().get("ETag"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/game/../game/index.html", "/game/%2e%2e/x", "/other/", "/game/js/"})
  void nothingElseIsServed(String path) {
    assertThat(pages.serve(HttpRequest.of("GET", path))).isEmpty();
  }
}
