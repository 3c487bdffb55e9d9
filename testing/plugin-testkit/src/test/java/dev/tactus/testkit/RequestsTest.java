package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Metrics;
import dev.tactus.api.RequestFilter;
import dev.tactus.api.Verdict;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestsTest extends NodeFixture {
  record Item(String name) {}

  @Test
  void requestsAreCountedByRouteAndCodeBesideAPluginsOwnMeters() {
    start(
        main -> {
          Metrics metrics = main.plugin().metrics();
          main.publicRoute(
              7,
              1,
              Item.class,
              request -> {
                metrics.counter("sales", "item", request.data().name()).accept(2);
                metrics.timer("checkout").accept(ms(500));
                request.reply();
              });
          main.publicRoute(7, 2, Void.class, request -> bug());
        });
    TestClient client = node.connect();
    assertThat(client.request(7, 2, null).message()).contains("a bug");
    assertThat(client.request(7, 1, new Item("sword")).code()).isEqualTo(200);
    assertThat(client.request(9, 9, null).code()).isEqualTo(404);

    assertThat(node.metric("requests", "route", "7/1", "code", "200")).isEqualTo(1);
    assertThat(node.metric("requests", "route", "7/2", "code", "500")).isEqualTo(1);
    assertThat(node.metric("requests", "route", "none", "code", "404")).isEqualTo(1);
    assertThat(node.metric("sales", "plugin", "game", "item", "sword")).isEqualTo(2);
    assertThat(node.metric("checkout.total")).isEqualTo(0.5);
  }

  @Test
  void mailboxGaugesShowWhatIsWaiting() {
    start(
        main ->
            main.publicRoute(
                7,
                1,
                Void.class,
                request -> {
                  IntStream.range(0, 5).forEach(n -> main.service("idle").send("wait"));
                  request.reply(
                      List.of(node.metric("mailbox_longest"), node.metric("mailbox_messages")));
                }),
        atBoot("idle", idle -> idle.on("wait", Void.class, call -> {})));
    assertThat(node.connect().request(7, 1, null, double[].class)).containsExactly(5, 6);
  }

  @Test
  void theFirstFilterThatRefusesOrThrowsEndsTheRequest() {
    RequestFilter first =
        request ->
            switch (request.action()) {
              case 1 -> Verdict.ALLOW;
              case 2 -> Verdict.refuse("banned", "Not you.");
              default -> throw new IllegalStateException("a bug");
            };
    RequestFilter second =
        request -> {
          seen.add(request.action());
          return Verdict.ALLOW;
        };
    builder.plugin("guard", first, second);
    start(
        main ->
            IntStream.rangeClosed(1, 3)
                .forEach(action -> main.publicRoute(7, action, Void.class, Request::reply)));
    TestClient client = node.connect();
    assertThat(client.request(7, 3, null).code()).isEqualTo(500);
    assertThat(client.request(7, 2, null))
        .extracting(Reply::code, Reply::reason)
        .containsExactly(403, "banned");
    assertThat(client.request(7, 1, null).code()).isEqualTo(200);
    assertThat(seen).containsExactly(1);
  }

  @Test
  void anUnansweredRequestEndsAtItsDeadline() {
    start(main -> main.publicRoute(7, 1, Void.class, request -> {}));
    Instant asked = node.now();
    Reply reply = node.connect().request(7, 1, null);
    assertThat(Duration.between(asked, node.now())).hasSeconds(10);
    assertThatThrownBy(() -> reply.data(Item.class))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("504");
  }

  @Test
  void servicesHearOfReadinessAndOfAClosedConnection() {
    start(
        main -> {
          main.onEvent(Event.Ready.class, ready -> seen.add("ready"));
          main.onEvent(
              Event.ConnectionClosed.class, closed -> seen.add(closed.connection().listener()));
        });
    node.connect().close();
    assertThat(seen).containsExactly("ready", "test");
  }

  @Test
  void httpRoutesAnswerFailAndGoWithTheirService() {
    start(
        main -> {
          main.httpRoute(
              "GET",
              "/item",
              call -> call.reply(new Item(call.data().query("name").orElseThrow())));
          main.httpRoute(
              "POST", "/item", call -> call.reply(HttpResponse.of(201, call.data().text())));
          main.httpRoute("GET", "/silent", call -> {});
          main.httpRoute("GET", "/quit", call -> main.exit());
        });
    assertThat(get("/item?name=a%20b").text()).isEqualTo("{\"name\":\"a b\"}");
    assertThat(node.http(HttpRequest.of("POST", "/item").withBody("épée")))
        .extracting(HttpResponse::status, HttpResponse::text)
        .containsExactly(201, "épée");
    assertThat(
            Stream.of("/item", "/other", "/silent", "/quit", "/item")
                .map(path -> get(path).status()))
        .containsExactly(500, 404, 504, 503, 404);
  }

  private HttpResponse get(String path) {
    return node.http(HttpRequest.of("GET", path));
  }
}
