package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Keyed services on one node. */
class KeyedServicesTest extends NodeFixture {
  /** A minute, and the wait for the next look at who is idle. */
  private static final Duration IDLE = Duration.ofSeconds(71);

  private final List<String> lives = new ArrayList<>();
  private final List<Object> notes = new ArrayList<>();
  private final List<Call<Void>> unanswered = new ArrayList<>();
  private boolean isBroken;
  private ServiceContext main;

  /** Counts in memory, and saves only when it stops. */
  private final class Counter implements Service {
    private final String name;
    private final Group saved;
    private long count;

    Counter(ServiceContext context, String build, String key) {
      if (isBroken) {
        bug();
      }
      name = build + " " + key;
      lives.add("start " + name);
      saved = context.store().group("counter " + key.hashCode());
      CompletionStage<?> loaded =
          saved.get("count", Long.class).thenAccept(last -> count = last.orElse(0L));
      context.on(
          "add",
          Long.class,
          call -> call.replyWith(loaded.thenApply(done -> count += call.data())));
      context.on("note", Integer.class, call -> call.reply(notes.add(call.data())));
      context.on("hang", Void.class, unanswered::add);
      context.on("exit", Void.class, call -> context.exit());
      context.on("helper", Void.class, call -> call.reply(context.launch("helper").handle()));
      context.on(
          "remind",
          Long.class,
          call -> context.timers().after(Duration.ofSeconds(call.data()), () -> notes.add("due")));
      context.on(
          "fail",
          String.class,
          call -> {
            notes.add("ran");
            throw new TactusException(503, call.data(), "Something that it called has failed.");
          });
      context.timers().every(Duration.ofSeconds(1), () -> {});
    }

    @Override
    public void onStop() {
      lives.add("stop " + name);
      saved.put("count", count);
    }
  }

  private ServiceProvider build(String name) {
    return plugin ->
        List.of(
            ServiceType.keyed("counter", (context, key) -> new Counter(context, name, key)),
            onDemand("helper", context -> {}),
            atBoot("main", context -> main = context));
  }

  @BeforeEach
  void addGame() {
    builder.plugin("game", build("v1"));
  }

  /** Runs {@code work} on the boot service's turn, and then all that it sets off. */
  private void run(Consumer<ServiceContext> work) {
    if (node == null) {
      node = builder.start();
    }
    main.post(() -> work.accept(main));
    node.settle();
  }

  private ServiceRef counter(String key) {
    return main.keyed("counter", key);
  }

  private void add(String key, long amount) {
    run(context -> note(counter(key).call("add", amount, Long.class)));
    node.advance(ms(100));
  }

  private void noteThrown(Runnable work) {
    try {
      work.run();
    } catch (TactusException refusal) {
      seen.add(refusal.code() + " " + refusal.reason());
    } catch (IllegalArgumentException mistake) {
      seen.add(mistake.getMessage());
    }
  }

  @Test
  void eachKeysServiceStartsAtItsFirstMessage() {
    run(context -> seen.add(counter("a").isAlive()));
    assertThat(lives).isEmpty();

    add("a", 2);
    add("b", 1);
    add("a", 3);

    assertThat(seen).containsExactly(true, 2L, 1L, 5L);
    assertThat(lives).containsExactly("start v1 a", "start v1 b");
  }

  @Test
  void racingCallsReachOneInstance() {
    run(
        context ->
            IntStream.range(0, 3).forEach(i -> note(counter("a").call("add", 1, Long.class))));

    assertThat(seen).containsExactlyInAnyOrder(1L, 2L, 3L);
    assertThat(lives).containsExactly("start v1 a");
  }

  @Test
  void aSendersMessagesKeepTheirOrderThroughAStartAnExitAndAStop() {
    run(
        context -> {
          for (int i = 0; i < 300; i++) {
            if (i % 3 == 0) {
              counter("a").call("note", i, Boolean.class);
            } else {
              counter("a").send("note", i);
            }
            if (i == 100) {
              counter("a").send("exit");
            } else if (i == 200) {
              counter("a").stop();
            }
          }
        });
    node.advance(Duration.ofSeconds(2));

    assertThat(notes).containsExactlyElementsOf(IntStream.range(0, 300).boxed().toList());
    assertThat(lives)
        .containsExactly("start v1 a", "stop v1 a", "start v1 a", "stop v1 a", "start v1 a");
  }

  @Test
  void anIdleServiceStopsAndTheNextSeesItsLastSave() {
    add("a", 5);
    node.advance(Duration.ofSeconds(59));
    add("a", 1);
    node.advance(Duration.ofSeconds(59));
    assertThat(lives).containsExactly("start v1 a");

    node.advance(Duration.ofSeconds(12));
    assertThat(lives).containsExactly("start v1 a", "stop v1 a");

    add("a", 1);
    assertThat(seen).containsExactly(5L, 6L, 7L);
  }

  @Test
  void aOneShotTimerKeepsItUntilItHasFired() {
    run(context -> counter("a").send("remind", 300));

    node.advance(Duration.ofSeconds(299));
    assertThat(lives).containsExactly("start v1 a");

    node.advance(IDLE);
    assertThat(notes).containsExactly("due");
    assertThat(lives).endsWith("stop v1 a");
  }

  @Test
  void anOpenCallKeepsItUntilItIsAnswered() {
    run(context -> note(counter("a").call("hang", null, String.class, Duration.ofHours(1))));

    node.advance(Duration.ofMinutes(5));
    assertThat(lives).containsExactly("start v1 a");

    unanswered.get(0).reply("at last");
    node.advance(IDLE);
    assertThat(seen).containsExactly("at last");
    assertThat(lives).endsWith("stop v1 a");
  }

  @Test
  void whatItHasLaunchedStopsWithIt() {
    run(context -> note(counter("a").call("helper", null, Long.class)));
    ServiceRef helper = main.service((Long) seen.get(0));
    assertThat(helper.isAlive()).isTrue();

    node.advance(IDLE);

    assertThat(helper.isAlive()).isFalse();
  }

  @Test
  void aConstructorThatThrowsFailsTheCallAndIsTriedAgainAtTheNext() {
    isBroken = true;
    add("a", 1);
    isBroken = false;
    add("a", 1);

    assertThat(seen).containsExactly("503 launch_failed", 1L);
    assertThat(logged("FAILED launch game/counter a")).hasSize(1);
  }

  @Test
  void anExitFailsWhatWasBegunAndPassesTheRestToTheNextInstance() {
    add("a", 5);

    run(
        context -> {
          note(counter("a").call("hang", null, String.class));
          counter("a").send("exit");
          note(counter("a").call("add", 1, Long.class));
        });
    node.advance(Duration.ofSeconds(1));

    assertThat(seen).containsExactly(5L, "503 gone", 6L);
    assertThat(unanswered).hasSize(1);
  }

  @Test
  void aStopWaitsForWhatWasBegun() {
    add("a", 5);
    run(
        context -> {
          note(counter("a").call("hang", null, String.class));
          counter("a").stop();
          note(counter("a").call("add", 1, Long.class));
        });
    node.advance(Duration.ofSeconds(2));
    assertThat(lives).containsExactly("start v1 a");

    unanswered.get(0).reply("done");
    node.advance(Duration.ofSeconds(2));

    assertThat(seen).containsExactly(5L, "done", 6L);
    assertThat(lives).containsExactly("start v1 a", "stop v1 a", "start v1 a");
  }

  @Test
  void aHandlerThatPassesOnAFailureIsNotRunAgain() {
    run(
        context -> {
          note(counter("a").call("fail", "moving", Void.class));
          note(counter("a").call("fail", "stopping", Void.class));
          note(counter("a").call("fail", "overloaded", Void.class));
        });
    node.advance(Duration.ofSeconds(11));

    assertThat(notes).containsExactly("ran", "ran", "ran");
    assertThat(seen).containsExactly("503 node_lost", "503 node_lost", "503 overloaded");
  }

  @Test
  void afterAReloadTheNewBuildSeesTheOldOnesLastSave() {
    add("a", 5);

    node.reload("game", build("v2"));
    add("a", 1);

    assertThat(seen).containsExactly(5L, 6L);
    assertThat(lives).containsExactly("start v1 a", "stop v1 a", "start v2 a");
  }

  @Test
  void aRestartKeepsTheLastSaveAndACrashFreesTheKey() {
    add("a", 5);
    node.restart();
    add("a", 1);
    node.crash();
    add("a", 2);

    assertThat(seen).containsExactly(5L, 6L, 7L);
  }

  @Test
  void aBootServicesConstructorMayCallOne() {
    ServiceProvider early =
        plugin ->
            List.of(
                ServiceType.keyed("counter", (context, key) -> new Counter(context, "early", key)),
                atBoot(
                    "main",
                    context -> note(context.keyed("counter", "a").call("add", 1, Long.class))));
    node = builder.plugin("early", early).start();
    node.advance(Duration.ofSeconds(1));

    assertThat(seen).containsExactly(1L);
  }

  @Test
  void aKeyHasFromOneTo512Characters() {
    for (String key : new String[] {null, "", "k".repeat(513), "half a pair \ud83d"}) {
      run(context -> noteThrown(() -> counter(key)));
    }
    assertThat(seen).hasSize(4).containsOnly("400 bad_data");

    seen.clear();
    add("k".repeat(512), 1);
    add("a/b: {名} \n", 2);
    assertThat(seen).containsExactly(1L, 2L);
  }

  @Test
  void tenThousandMessagesWaitForAServiceToStart() {
    run(
        context -> {
          IntStream.range(0, 10_000).forEach(i -> counter("a").send("note", i));
          note(counter("a").call("note", -1, Boolean.class));
        });

    assertThat(seen).containsExactly("503 moving");
    assertThat(notes).hasSize(10_000);
  }

  @Test
  void anUnknownTypeIsNamed() {
    run(
        context -> {
          noteThrown(() -> context.keyed("countr", "a"));
          noteThrown(() -> context.keyed("helper", "a"));
          seen.add(context.keyed("other/counter", "a").isAlive());
          seen.add(context.keyed("other/counter", "a").send("note", 1));
          note(context.keyed("other/counter", "a").call("add", 1, Long.class));
        });

    assertThat(seen.get(0).toString()).contains("no keyed service type 'countr'", "counter");
    assertThat(seen.get(1).toString()).contains("no keyed service type 'helper'");
    assertThat(seen).endsWith(false, false, "404 no_service");
  }

  @Test
  void itCanBeNeitherLaunchedNorWatched() {
    run(
        context -> {
          noteThrown(() -> context.watch(counter("a"), () -> {}));
          note(context.launch("counter", "a").call("add", 1, Long.class));
        });

    assertThat(seen.get(0).toString()).contains("can't be watched");
    assertThat(seen).endsWith("503 launch_failed");
    assertThat(lives).isEmpty();
  }

  @Test
  void anotherPluginReachesTheSameInstance() {
    Consumer<ServiceContext> route =
        context ->
            context.publicRoute(
                7,
                1,
                String.class,
                request ->
                    request.replyWith(
                        context.keyed("game/counter", request.data()).call("add", 1, Long.class)));
    ServiceProvider shop = plugin -> List.of(atBoot("main", route));
    builder.plugin("shop", shop);
    add("a", 5);

    assertThat(node.connect().request(7, 1, "a", Long.class)).isEqualTo(6);
    assertThat(node.connect().request(7, 1, "").code()).isEqualTo(400);
  }
}
