package dev.tactus.core.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class StuckCallbackMonitorTest {
  private final Logger logger = (Logger) LoggerFactory.getLogger("monitor");
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final Simulation clock = new Simulation();
  private final WorkerPool pool = new WorkerPool(1, clock);
  private final Inbox inbox = new Inbox(pool);

  @BeforeEach
  void listen() {
    log.start();
    logger.addAppender(log);
  }

  @AfterEach
  void stop() {
    logger.detachAppender(log);
    pool.close();
  }

  @Test
  void namesAStuckServiceOnceWithItsStack() {
    CompletableFuture<Void> release = new CompletableFuture<>();
    inbox.occupyUntil(release);
    clock.advance(Duration.ofMillis(4999));
    assertThat(log.list).isEmpty();
    clock.advance(Duration.ofSeconds(1));
    assertThat(log.list).hasSize(1);
    clock.advance(Duration.ofMinutes(1));
    release.complete(null);

    assertThat(log.list).hasSize(1);
    ILoggingEvent warning = log.list.get(0);
    assertThat(warning.getFormattedMessage()).contains("test/inbox", "5 s");
    assertThat(ThrowableProxyUtil.asString(warning.getThrowableProxy())).contains("occupyUntil");
  }

  @Test
  void saysNothingOfManyShorterCallbacksOrAnIdleWorker() {
    clock.advance(Duration.ofMinutes(1));
    for (int i = 0; i < 5; i++) {
      CompletableFuture<Void> release = new CompletableFuture<>();
      inbox.occupyUntil(release);
      clock.advance(Duration.ofSeconds(4));
      release.complete(null);
    }
    assertThat(log.list).isEmpty();
  }

  @Test
  void otherServicesGoOnWhileAsManyAsTheLimitAreStuck() {
    CompletableFuture<Void> release = new CompletableFuture<>();
    for (int stuck = 0; stuck <= StuckCallbackMonitor.MOST_REPLACED; stuck++) {
      new Inbox(pool).occupyUntil(release);
      clock.advance(StuckCallbackMonitor.INTERVAL.multipliedBy(2));
    }
    CompletableFuture<Void> ran = new CompletableFuture<>();
    inbox.enqueue(() -> ran.complete(null));
    clock.advance(Duration.ofSeconds(1));
    assertThat(pool.workers)
        .singleElement()
        .matches(worker -> worker.current() != null && !inbox.equals(worker.current()));
    assertThat(pool.trouble()).hasValueSatisfying(text -> assertThat(text).contains("stuck"));

    release.complete(null);
    assertThat(ran).succeedsWithin(Duration.ofSeconds(30));
    await()
        .until(
            () -> {
              clock.advance(StuckCallbackMonitor.INTERVAL);
              return pool.trouble().isEmpty();
            });
  }
}
