package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.spi.store.StoreBackend;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two nodes that serve one route on one store. */
class RequestKeysAcrossNodesTest extends NodeFixture {
  private static final int WRITE_THEN_WAIT = 1;
  private static final int WAIT_THEN_WRITE = 2;
  private static final int PRIZES = 3;
  private static final int RETRY = 4;

  private StoreBackend backend;
  private TestNode other;
  private TestClient here;
  private TestClient there;
  private SharedStore shared;

  @BeforeEach
  void startTwoNodes() {
    start(
        context -> {
          backend = context.plugin().platform().extensions(StoreBackend.class).get(0);
          serve(context, "first");
        });
    shared = new SharedStore(node, backend);
    ServiceProvider shop = plugin -> List.of(atBoot("main", context -> serve(context, "second")));
    other =
        TestNode.builder()
            .set("server.id", "2")
            .plugin("shared-store", shared)
            .plugin("game", shop)
            .start();
    here = node.login("ann");
    there = other.login("ann");
  }

  @AfterEach
  void stopTheOther() {
    other.close();
  }

  /** Each node draws a prize of its own name. */
  private static void serve(ServiceContext context, String prize) {
    Supplier<CompletionStage<?>> pay = () -> context.store().group("prizes").increment(prize, 1);
    Consumer<Runnable> later = work -> context.timers().after(Duration.ofSeconds(2), work);
    context.route(
        7,
        WRITE_THEN_WAIT,
        Integer.class,
        request -> pay.get().thenRun(() -> later.accept(() -> request.reply(prize))));
    context.route(
        7,
        WAIT_THEN_WRITE,
        Integer.class,
        request -> later.accept(() -> request.replyWith(pay.get().thenApply(paid -> prize))));
    context.route(
        7,
        RETRY,
        Integer.class,
        request ->
            request.replyWith(
                pay.get().handle((paid, failure) -> failure).thenCompose(failure -> pay.get())));
    context.route(
        7,
        PRIZES,
        Void.class,
        request -> request.replyWith(context.store().group("prizes").keys("", 10)));
  }

  @Test
  void aRepeatWaitsForTheRunOnTheOtherNode() {
    here.send(7, WRITE_THEN_WAIT, null, "k", 1);
    node.settle();

    assertThat(there.request(7, WRITE_THEN_WAIT, 2, "k").reason()).isEqualTo("key_reused");
    int repeat = there.send(7, WRITE_THEN_WAIT, null, "k", 1);
    other.advance(Duration.ofSeconds(5));
    assertThat(there.isAnswered(repeat)).isFalse();
    node.advance(Duration.ofSeconds(2));

    assertThat(there.await(repeat).data(String.class)).isEqualTo("first");
    assertThat(there.request(7, PRIZES, null, String[].class)).containsExactly("first");
  }

  @Test
  void aRunGoesOnAfterASaveWhoseResultWasLost() {
    shared.losesNextResult = true;

    assertThat(there.request(7, RETRY, 1, "k").data(Long.class)).isOne();
    assertThat(there.request(7, RETRY, 1, "k").data(Long.class)).isOne();
  }

  @Test
  void ofTwoRunsAtOnceOneWritesAndBothGetItsAnswer() {
    int first = here.send(7, WAIT_THEN_WRITE, null, "k", 1);
    node.settle();

    assertThat(there.request(7, WAIT_THEN_WRITE, 1, "k").data(String.class)).isEqualTo("second");

    assertThat(here.await(first).data(String.class)).isEqualTo("second");
    assertThat(here.request(7, PRIZES, null, String[].class)).containsExactly("second");
  }

  @Test
  void aRunThatNeverEndsIsTakenOverAfterItsTimeoutAndPaysNoSecondPrize() {
    here.send(7, WRITE_THEN_WAIT, null, "k", 1);
    node.settle();

    other.advance(Duration.ofSeconds(11));

    assertThat(there.request(7, WRITE_THEN_WAIT, 1, "k").code()).isEqualTo(200);
    assertThat(there.request(7, PRIZES, null, String[].class)).containsExactly("first");
  }
}
