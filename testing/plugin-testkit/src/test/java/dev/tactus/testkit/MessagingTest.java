package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessagingTest extends NodeFixture {
  private final ServiceType clerk =
      atBoot(
          "clerk",
          self -> {
            self.on("echo", Integer.class, call -> call.reply(call.data()));
            self.on("note", Integer.class, call -> seen.add(call.data()));
            self.on("throw", Void.class, call -> bug());
            self.on("refuse", Void.class, call -> call.refuse("closed", "Come back later."));
            self.on(
                "later",
                Integer.class,
                call ->
                    self.timers()
                        .after(
                            ms(call.data()),
                            () -> {
                              call.reply("first");
                              call.reply("second");
                            }));
          });

  @Test
  void eachCallEndsOnItsOwnAndInOrder() {
    start(
        main -> {
          ServiceRef ref = main.service("clerk");
          note(main.service("nobody").call("echo", 1, Integer.class));
          note(ref.call("throw", null, Void.class));
          note(ref.call("refuse", null, Void.class));
          note(ref.call("unknown", null, Void.class));
          note(ref.call("echo", "text", Integer.class));
          note(ref.call("echo", 5, Long.class));
        },
        clerk);
    assertThat(seen)
        .containsExactly(
            "503 gone", "500 internal_error", "422 closed", "404 no_method", "400 bad_data", 5L);
    assertThat(logged("game/clerk threw")).hasSize(1);
  }

  @Test
  void aDeferredReplyCountsOnceAndOnlyBeforeTheDeadline() {
    start(
        main -> {
          note(main.service("clerk").call("later", 50, String.class, ms(100)));
          note(main.service("clerk").call("later", 150, String.class, ms(100)));
        },
        clerk);
    node.advance(ms(99));
    assertThat(seen).containsExactly("first");
    node.advance(ms(1));
    assertThat(seen).containsExactly("first", "504 timeout");
    node.advance(ms(1000));
    assertThat(seen).hasSize(2);
  }

  @Test
  void theDefaultDeadlineIsTenSeconds() {
    start(main -> note(main.service("clerk").call("later", 60_000, String.class)), clerk);
    node.advance(ms(9999));
    assertThat(seen).isEmpty();
    node.advance(ms(1));
    assertThat(seen).containsExactly("504 timeout");
  }

  @Test
  void aFullMailboxWarnsAndRefusesButTakesAnExit() {
    builder.set("limits.mailbox", "2048");
    start(
        main -> {
          ServiceRef ref = main.service("clerk");
          main.watch(ref, () -> seen.add("ended"));
          main.timers()
              .after(
                  ms(1),
                  () -> {
                    IntStream.range(0, 2048).forEach(n -> ref.send("note", n));
                    seen.add(ref.send("note", -1));
                    note(ref.call("echo", 1, Integer.class));
                    ref.stop();
                  });
        },
        clerk);
    node.advance(ms(1));
    assertThat(seen).startsWith(false).contains("503 overloaded").endsWith(2047, "ended");
    assertThat(seen)
        .filteredOn(Integer.class::isInstance)
        .isEqualTo(IntStream.range(0, 2048).boxed().toList());
    assertThat(logged("game/clerk may be overloaded")).hasSize(2);
    assertThat(logged("game/clerk is full")).hasSize(1);
  }

  @Test
  void aFullMailboxStillTakesRepliesAndTimers() {
    builder.set("limits.mailbox", "1024");
    start(
        main -> {
          main.on("idle", Void.class, call -> {});
          main.timers()
              .after(
                  ms(1),
                  () -> {
                    note(main.service("clerk").call("echo", 1, Integer.class));
                    main.timers().after(Duration.ZERO, () -> seen.add("timer"));
                    IntStream.range(0, 2000).forEach(n -> main.service("main").send("idle"));
                  });
        },
        clerk);
    node.advance(ms(1));
    assertThat(logged("game/main is full")).hasSize(1);
    assertThat(seen).containsExactlyInAnyOrder(1, "timer");
  }

  @Test
  void eachSubscriberGetsItsOwnCopyUntilItUnsubscribes() {
    start(
        main -> {
          main.publish("scores", new int[] {1});
          main.publish("other", new int[] {2});
          main.publish("scores", new int[] {3});
        },
        atBoot(
            "once",
            once ->
                once.subscribe(
                    "scores",
                    int[].class,
                    scores -> {
                      seen.add("once " + scores[0]++);
                      once.unsubscribe("scores");
                    })),
        atBoot(
            "always",
            always ->
                always.subscribe(
                    "scores", int[].class, scores -> seen.add("always " + scores[0]))));
    assertThat(seen).containsExactly("once 1", "always 1", "always 3");
  }

  @Test
  void aSubscriptionThatThrowsSparesTheServicesOthers() {
    start(
        main -> {
          main.subscribe("news", String.class, news -> bug());
          main.subscribe("news", String.class, seen::add);
          main.publish("news", "extra");
        });
    assertThat(seen).containsExactly("extra");
  }

  @Test
  void blockingWorkRunsOffTheTurnAndCompletesOnIt() {
    start(
        main -> {
          note(main.blocking(main::timers));
          note(main.blocking(() -> 2).thenApply(two -> main.timers().cancel(two)));
        });
    assertThat(seen).hasSize(2).endsWith(false);
    assertThat(seen.get(0)).asString().contains("outside its own turn");
  }
}
