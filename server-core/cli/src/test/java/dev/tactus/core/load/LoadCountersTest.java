package dev.tactus.core.load;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LoadCountersTest {
  private final AtomicLong now = new AtomicLong();
  private final LoadCounters counters = new LoadCounters(now::get);

  private Report report() {
    return counters.report(1, Duration.ofSeconds(1), Duration.ZERO);
  }

  @Test
  void latencyCountsFromWhenAMessageWasDueThoughItWasSentLate() {
    CompletableFuture<String> reply = new CompletableFuture<>();
    now.set(1_500_000);
    counters.begin();
    counters.await(reply, 500_000);
    now.set(1_700_000);
    reply.complete("");

    assertThat(report().micros().getMaxValue()).isEqualTo(1200);
    assertThat(report().hasFault()).isFalse();
  }

  @Test
  void aLostConnectionIsAFaultAndNoLatency() {
    counters.begin();
    counters.await(completedFuture(""), 0);
    counters.begin();
    counters.await(failedFuture(new IOException()), 0);

    assertThat(report().lines()).contains("errors    1 of 503 disconnected");
    assertThat(report().micros().getTotalCount()).isEqualTo(1);
    assertThat(report().hasFault()).isTrue();
  }

  @Test
  void whatIsUnderWayIsBounded() {
    for (int i = 0; i < LoadCounters.MAX_UNDER_WAY; i++) {
      counters.begin();
    }
    assertThat(counters.begin()).isFalse();
    assertThat(report().json()).contains("\"503 backlog\":1");
    counters.end();
    assertThat(counters.begin()).isTrue();
  }
}
