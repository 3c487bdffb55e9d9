package dev.tactus.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.Platform;
import dev.tactus.spi.admin.NodeControl;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A node with the counting game, and the way to it that a console has. */
abstract class AdminFixture extends RecordFixture {
  Platform platform;

  void startWith(Consumer<ServiceContext> setUp) {
    serviceSetUp = serviceSetUp.andThen(main -> platform = main.plugin().platform()).andThen(setUp);
    start(counter());
  }

  void start() {
    startWith(main -> {});
  }

  NodeControl control() {
    return platform.node();
  }

  /** The stage's value, moving the clock only as far as that takes. */
  <T> T done(CompletionStage<T> stage) {
    CompletableFuture<T> outcome = stage.toCompletableFuture();
    node.simulation.advanceUntil(outcome::isDone, Duration.ofMinutes(2));
    assertThat(outcome).isDone();
    return outcome.join();
  }

  String refusalOf(CompletionStage<?> stage) {
    return done(stage.handle((value, failure) -> Failures.unwrap(requireNonNull(failure))))
            instanceof TactusException refusal
        ? refusal.code() + " " + refusal.reason()
        : "a bug";
  }
}
