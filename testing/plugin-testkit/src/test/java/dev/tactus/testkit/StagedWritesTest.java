package dev.tactus.testkit;

import static dev.tactus.api.service.ServiceType.atBoot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.service.StopReason;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a build writes while it starts, and what its services are told when they stop. */
class StagedWritesTest {
  private static final Player ANN = new Player("ann");

  private final List<Object> seen = new ArrayList<>();
  private final List<StopReason> reasons = new ArrayList<>();
  private TestNode node;
  private ServiceContext latest;

  private static Group vault(ServiceContext context) {
    return context.store().shared("bank").group("vault");
  }

  /** A build whose first service runs {@code first}, and whose second runs {@code second}. */
  private ServiceProvider build(Consumer<ServiceContext> first, Runnable second) {
    return plugin ->
        List.of(
            atBoot(
                "vault",
                context -> {
                  latest = context;
                  first.accept(context);
                  return new Service() {
                    @Override
                    public void onStop(StopReason reason) {
                      reasons.add(reason);
                      if (reason == StopReason.DISCARDED) {
                        vault(context).put("total", 0);
                      }
                    }
                  };
                }),
            atBoot(
                "reports",
                context -> {
                  second.run();
                  return new Service() {};
                }),
            ServiceType.keyed(
                "guild",
                (context, key) -> {
                  vault(context).put("total", 0);
                  throw new IllegalStateException("a mistake");
                }));
  }

  private ServiceProvider build(Consumer<ServiceContext> first) {
    return build(first, () -> {});
  }

  /** A build whose start waits for {@code work}. */
  private ServiceProvider waitingFor(Function<ServiceContext, CompletionStage<?>> work) {
    return build(context -> context.plugin().platform().holdBoot(work.apply(context)));
  }

  private static void mistake() {
    throw new IllegalStateException("a mistake");
  }

  @BeforeEach
  void storeFiveHundred() {
    ServiceProvider teller =
        plugin ->
            List.of(
                atBoot(
                    "teller",
                    context -> {
                      context.on(
                          "add",
                          Long.class,
                          call -> call.replyWith(vault(context).increment("total", call.data())));
                      context.publicRoute(
                          7,
                          1,
                          Long.class,
                          request ->
                              request.replyWith(vault(context).increment("total", request.data())));
                      return new Service() {};
                    }));
    node = TestNode.builder().plugin("teller", teller).plugin("game", build(none -> {})).start();
    node.connect().request(7, 1, 500);
  }

  @AfterEach
  void close() {
    node.close();
  }

  private long total() {
    node.advance(Duration.ofSeconds(3));
    return node.connect().request(7, 1, 0, Long.class);
  }

  private void assertRefused(ServiceProvider broken, String cause) {
    assertThatThrownBy(() -> node.reload("game", broken)).hasMessageContaining(cause);
  }

  @Test
  void aBuildThatCannotStartWritesNothing() {
    assertRefused(
        build(
            context -> {
              vault(context).put("total", 0);
              mistake();
            }),
        "a mistake");
    assertRefused(
        build(
            context ->
                vault(context)
                    .get("total", Long.class)
                    .thenCompose(old -> vault(context).increment("total", 7)),
            StagedWritesTest::mistake),
        "a mistake");
    assertRefused(
        waitingFor(context -> vault(context).delete("total").thenRun(StagedWritesTest::mistake)),
        "a mistake");

    assertThat(total()).isEqualTo(500);
    assertThat(reasons).containsExactly(StopReason.DISCARDED, StopReason.DISCARDED);
  }

  @Test
  void norDoesItAtABoot() {
    AtomicBoolean isBroken = new AtomicBoolean();
    node.reload(
        "game",
        build(
            context -> {
              if (isBroken.get()) {
                vault(context).put("total", 0);
              }
            },
            () -> {
              if (isBroken.get()) {
                mistake();
              }
            }));
    isBroken.set(true);
    assertThatThrownBy(node::restart).hasMessageContaining("a mistake");
    isBroken.set(false);
    node.restart();

    assertThat(total()).isEqualTo(500);
  }

  @Test
  void norDoesALaterServiceWhoseConstructorThrows() {
    latest.post(() -> latest.keyed("guild", "owls").send("hello"));

    assertThat(total()).isEqualTo(500);
  }

  @Test
  void aStartThatWaitsForNoWriteGetsTheStoresOwnAnswers() {
    node.reload(
        "game",
        build(
            context -> {
              vault(context).increment("total", 1).thenAccept(seen::add);
              vault(context).get("total", Long.class).thenAccept(sum -> seen.add(sum.orElse(0L)));
              CompletionStage<?> unused =
                  context.service("teller/teller").call("add", 10, Long.class);
            }));

    assertThat(total()).isEqualTo(511);
    assertThat(seen).containsExactly(511L, 511L);
  }

  @Test
  void aStartThatWaitsForItsWritesReadsThem() {
    node.reload(
        "game",
        waitingFor(
            context -> {
              Group vault = vault(context);
              return vault
                  .write(List.of(Write.put("a", 1), Write.put("b", 2)))
                  .thenCompose(done -> vault.delete("a"))
                  .thenCompose(done -> vault.keys("", 10).thenAccept(seen::add))
                  .thenCompose(done -> vault.once("gift").increment("total", 5))
                  .thenCompose(
                      done -> vault.once("gift").increment("total", 5).thenAccept(seen::add))
                  .thenCompose(done -> vault.update("total", Long.class, old -> 2 * old))
                  .thenCompose(done -> vault.get("total", Long.class))
                  .thenAccept(sum -> seen.add(sum.orElse(0L)))
                  .thenCompose(done -> context.store().leaderboard("best").add(ANN, 3))
                  .thenCompose(done -> context.store().leaderboard("best").submit(ANN, 2))
                  .thenAccept(seen::add);
            }));
    latest.post(() -> latest.store().leaderboard("best").add(ANN, 1).thenAccept(seen::add));

    assertThat(total()).isEqualTo(1010);
    assertThat(seen).containsExactly(List.of("b", "total"), 505L, 1010L, 3L, 4L);
  }

  /** It doubles the total, and during its first few starts another plugin then adds one. */
  private ServiceProvider doublingWhileOthersAdd(int times) {
    AtomicInteger left = new AtomicInteger(times);
    return waitingFor(
        context ->
            vault(context)
                .update("total", Long.class, old -> 2 * old)
                .thenCompose(
                    doubled ->
                        left.getAndDecrement() > 0
                            ? context.service("teller/teller").call("add", 1, Long.class)
                            : CompletableFuture.completedStage(0L)));
  }

  @Test
  void aStartWhoseUpdateWasOvertakenIsMadeAgain() {
    node.reload("game", doublingWhileOthersAdd(2));

    assertThat(total()).isEqualTo(1004);
  }

  @Test
  void aStartThatIsOvertakenThreeTimesFailsAndLosesNothing() {
    assertRefused(doublingWhileOthersAdd(3), "the key 'total' of the group 'vault' changed");

    assertThat(total()).isEqualTo(503);
  }

  @Test
  void aStartMayStageOnlySoManyOperations() {
    node.reload(
        "game",
        build(
            context -> {
              Group vault = vault(context);
              vault.put("total", 1);
              for (int i = 1; i < 50_000; i++) {
                vault.get("absent", Long.class);
              }
              vault.put("total", 0).whenComplete((none, failure) -> seen.add(failure.getCause()));
            }));

    assertThat(total()).isEqualTo(1);
    assertThat(seen)
        .singleElement()
        .isInstanceOfSatisfying(
            TactusException.class, full -> assertThat(full.reason()).isEqualTo("overloaded"));
  }

  @Test
  void aServiceIsToldWhyItStops() {
    node.reload("game", build(none -> {}));
    node.advance(Duration.ofSeconds(3));
    node.restart();
    latest.post(latest::exit);
    node.settle();
    node.reload("game", build(none -> {}));
    latest.plugin().platform().plugins().setEnabled("game", false);
    node.advance(Duration.ofSeconds(3));

    assertThat(reasons)
        .containsExactly(
            StopReason.RELOAD, StopReason.SHUTDOWN, StopReason.EXIT, StopReason.REMOVAL);
  }
}
