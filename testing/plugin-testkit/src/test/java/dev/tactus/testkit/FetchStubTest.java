package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FetchStubTest extends NodeFixture {
  private static final HttpRequest RECEIPT =
      HttpRequest.of("POST", "http://127.0.0.1/receipts").withBody("r-1");

  private void startFetching() {
    start(main -> note(main.fetch(RECEIPT)));
  }

  @Test
  void theStubAnswersAlsoAfterARestart() {
    builder.onFetch(
        request ->
            CompletableFuture.completedStage(HttpResponse.of(200, "paid " + request.text())));

    startFetching();
    node.restart();

    assertThat(seen)
        .map(response -> ((HttpResponse) response).text())
        .containsExactly("paid r-1", "paid r-1");
  }

  @Test
  void aStubThatThrowsIsAnUnreachableServer() {
    builder.onFetch(
        request -> {
          throw new IllegalStateException("down");
        });

    startFetching();

    assertThat(seen).containsExactly("502 unreachable");
  }

  @Test
  void aSilentStubTimesOutOnTheVirtualClock() {
    builder.onFetch(request -> new CompletableFuture<>());
    startFetching();

    node.advance(RECEIPT.timeout().minusMillis(1));
    assertThat(seen).isEmpty();
    node.advance(ms(1));

    assertThat(seen).containsExactly("504 timeout");
  }
}
