package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyRouteTest {
  private static final KeyRoute.Target OLD = new KeyRoute.Target(1, 1);
  private static final KeyRoute.Target NEW = new KeyRoute.Target(2, 2);

  private final Simulation clock = new Simulation();
  private final List<String> sent = new ArrayList<>();
  private final List<String> failed = new ArrayList<>();
  private final Map<Integer, CompletableFuture<Void>> answers = new HashMap<>();
  private KeyRoute.Target owner;

  private final KeyRoute route =
      new KeyRoute(clock) {
        @Override
        CompletionStage<Target> find() {
          return owner == null ? failedFuture(Failures.moving()) : completedFuture(owner);
        }

        @Override
        boolean isFinal(TactusException failure) {
          return false;
        }
      };

  private void send(int number) {
    route.send(
        new KeyRoute.Delivery(
            clock.nanos() + Duration.ofSeconds(10).toNanos(),
            true,
            to -> {
              sent.add(number + " to " + to.node());
              answers.put(number, new CompletableFuture<>());
              return answers.get(number);
            },
            failure -> failed.add(number + " " + failure.reason())));
  }

  @Test
  void aMessagePastThoseThatWaitIsRefusedAndTheRestFollowTheKey() {
    IntStream.rangeClosed(1, 10_001).forEach(this::send);
    assertThat(failed).containsExactly("10001 moving");

    owner = NEW;
    clock.advance(Duration.ofSeconds(1));

    assertThat(sent)
        .isEqualTo(IntStream.rangeClosed(1, 10_000).mapToObj(number -> number + " to 2").toList());
  }

  @Test
  void aMessageWaitsOnlyUntilItsDeadline() {
    send(1);
    clock.advance(Duration.ofSeconds(9));
    send(2);
    assertThat(failed).isEmpty();

    clock.advance(Duration.ofSeconds(2));
    assertThat(failed).containsExactly("1 moving");
    owner = NEW;
    clock.advance(Duration.ofSeconds(1));

    assertThat(sent).containsExactly("2 to 2");
  }

  @Test
  void messagesThatComeBackUnseenKeepTheirOrder() {
    owner = OLD;
    send(1);
    send(2);
    owner = NEW;

    answers.get(2).completeExceptionally(Failures.moving());
    send(3);
    clock.advance(Duration.ofSeconds(1));
    answers.get(1).completeExceptionally(Failures.moving());
    clock.advance(Duration.ofSeconds(1));

    assertThat(sent).containsExactly("1 to 1", "2 to 1", "1 to 2", "2 to 2", "3 to 2");
  }

  @Test
  void aMessageThatMayHaveBeenSeenIsNotSentAgain() {
    owner = OLD;
    send(1);

    answers.get(1).completeExceptionally(Failures.nodeLost());
    clock.advance(Duration.ofSeconds(1));

    assertThat(sent).containsExactly("1 to 1");
    assertThat(failed).containsExactly("1 node_lost");
  }
}
