package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tactus.api.service.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TickTest extends NodeFixture {
  @Test
  void thirtyHertzIsThirtyAndAStallBringsNoBurst() {
    builder.set("tick_hertz", "30");
    start(main -> main.onTick(seen::add));
    node.advance(Duration.ofSeconds(100));
    assertThat(seen).hasSize(3000).startsWith(1L).endsWith(3000L);
    node.stall(Duration.ofSeconds(5));
    node.advance(ms(30));
    assertThat(seen).hasSize(3001);
  }

  @Test
  void withNoTickRequestsAreStillServedAtOnce() {
    builder.set("tick_hertz", "0");
    start(
        main -> {
          main.onTick(seen::add);
          main.beforeSleep(seen::add);
          main.publicRoute(7, 1, Void.class, request -> request.reply(main.now()));
        });
    node.advance(ms(5500));
    Instant asked = node.now();
    assertThat(node.connect().request(7, 1, null, Instant.class)).isEqualTo(asked);
    assertThat(seen).isEmpty();
  }

  @Test
  void aPeriodicHookRunsAtTheFirstTickOfEachPeriod() {
    start(
        main -> {
          main.onTick(cycle -> bug());
          main.onTickEvery(ms(250), seen::add);
        });
    node.advance(ms(1000));
    assertThat(seen).containsExactly(3L, 5L, 8L, 10L);
  }

  @Test
  void beforeSleepFollowsEveryServicesHookWithTheTimeLeft() {
    start(
        main -> main.onTick(cycle -> node.stall(ms(30))),
        atBoot("sleeper", sleeper -> sleeper.beforeSleep(seen::add)));
    node.advance(ms(100));
    assertThat(seen).containsExactly(ms(70));
  }

  @Test
  void aServiceWhoseTickIsStillQueuedGetsNoSecond() {
    start(
        main ->
            main.onTick(
                cycle -> {
                  if (cycle == 1) {
                    node.advance(ms(300)); // The rest of the node runs on while this hook is stuck.
                  }
                  seen.add("slow " + cycle);
                }),
        atBoot("quick", quick -> quick.onTick(seen::add)));
    node.advance(ms(500));
    assertThat(seen).containsExactly(1L, 2L, 3L, 4L, "slow 1", 5L, "slow 5");
  }

  @Test
  void aServiceThatExitsHoldsNoTickOpen() {
    start(
        main -> {
          main.onTick(cycle -> main.exit());
          main.onTick(seen::add);
        });
    node.advance(ms(300));
    assertThat(seen).isEmpty();
    assertThat(node.metric("tick_time.count")).isEqualTo(3);
  }

  @Test
  void eachTickOverQuotaIsAnEventButTheWarningIsRateLimited() {
    builder.set("quota_per_tick", "20ms");
    start(
        main -> {
          main.onTick(cycle -> node.stall(ms(19 + cycle)));
          main.onEvent(Event.TickOverQuota.class, seen::add);
        });
    node.advance(ms(300));
    assertThat(seen)
        .containsExactly(new Event.TickOverQuota(2, ms(21)), new Event.TickOverQuota(3, ms(22)));
    assertThat(logged("quota_per_tick")).singleElement().asString().contains("21 ms");
  }

  @Test
  void theLoadIsTheSmoothedAndClampedShareOfTheInterval() {
    builder.set("load_smooth_bias", "0.25");
    start(main -> main.onTick(cycle -> node.stall(ms(cycle == 1 ? 40 : cycle == 2 ? 300 : 0))));
    node.advance(ms(200));
    assertThat(node.metric("app_load")).isCloseTo(0.75 * (0.25 * 0.4) + 0.25, within(1e-9));
    node.advance(ms(100));
    assertThat(node.metric("app_load")).isCloseTo(0.75 * 0.325, within(1e-9));
  }

  @Test
  void phasesAreFlightRecorderEvents(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("ticks.jfr");
    start(main -> {});
    try (Recording recording = new Recording()) {
      recording.enable("tactus.TickPhase");
      recording.start();
      node.advance(ms(200));
      recording.dump(file);
    }
    assertThat(RecordingFile.readAllEvents(file))
        .map(event -> event.getString("phase") + " " + event.getLong("cycle"))
        .containsExactly("tick 1", "before sleep 1", "tick 2", "before sleep 2");
  }
}
