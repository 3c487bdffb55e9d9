package dev.tactus.core.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SamplerTest {
  /** Holds a worker until it is let go. */
  private static final class Hog extends Mailbox {
    Hog(Workers workers) {
      super(workers);
    }

    @Override
    public String label() {
      return "hog";
    }

    @Override
    void receive(Message message) {
      message.deliver();
    }

    @Override
    void onBacklog(int length) {}
  }

  @Test
  void theTimeInACallbackGoesToItsServiceAlone() {
    Simulation clock = new Simulation();
    try (WorkerPool pool = new WorkerPool(1, clock)) {
      Hog busy = new Hog(pool);
      Hog finished = new Hog(pool);
      CompletableFuture<Void> begun = new CompletableFuture<>();
      CompletableFuture<Void> letGo = new CompletableFuture<>();
      finished.enqueue(() -> {});
      busy.enqueue(
          () -> {
            begun.complete(null);
            letGo.join();
          });
      begun.join();

      clock.advance(Duration.ofSeconds(100));
      letGo.complete(null);

      assertThat(busy.busyTime()).isBetween(Duration.ofSeconds(95), Duration.ofSeconds(105));
      assertThat(finished.busyTime()).isZero();
    }
  }
}
