package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.lua.vm.ScriptError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds a keyed service's messages back until its script has run to its end, so that the script can
 * read the store before it handles the message that started it. Used on the service's turn.
 */
final class KeyedStartup {
  private static final int MOST_HELD = 10_000;

  /** How long a service whose script has failed waits for a first message to refuse. */
  private static final Duration FAILED_WAIT = Duration.ofSeconds(1);

  private enum State {
    STARTING,
    STARTED,
    FAILED
  }

  /** Completing {@code release} delivers the message. */
  private record Held(Call<?> message, CompletableFuture<@Nullable Void> release) {}

  private final ServiceContext context;
  private final String script;
  private final Runnable exit;
  private final List<Held> held = new ArrayList<>();
  private State state = State.STARTING;

  /** Messages that were held, and have yet to be delivered. Later ones must not overtake them. */
  private int undelivered;

  KeyedStartup(ServiceContext context, String script, Runnable exit) {
    this.context = context;
    this.script = script;
    this.exit = exit;
  }

  /** Waits for the script's run. If that fails or takes too long, {@code onFailure} runs. */
  void await(CompletableFuture<?> run, Runnable onFailure) {
    long limit =
        context
            .timers()
            .after(
                LuaService.START_LIMIT,
                () -> run.completeExceptionally(new ScriptError("it took over a minute", "")));
    run.whenComplete(
        (results, failure) -> {
          context.timers().cancel(limit);
          if (failure == null) {
            state = State.STARTED;
            held.forEach(one -> one.release().complete(null));
          } else {
            onFailure.run();
            fail(requireNonNullElse(failure.getCause(), failure));
          }
          held.clear();
        });
  }

  void whenStarted(Call<?> message, Runnable deliver) {
    if (state == State.FAILED) {
      refuse(message);
    } else if (state == State.STARTED && undelivered == 0) {
      deliver.run();
    } else if (undelivered >= MOST_HELD) {
      message.fail(new TactusException(503, "overloaded", "The service is still starting."));
    } else {
      hold(message, deliver);
    }
  }

  /** An adopted stage keeps the message's idempotency key for the writes of its handler. */
  private void hold(Call<?> message, Runnable deliver) {
    CompletableFuture<@Nullable Void> release = new CompletableFuture<>();
    undelivered++;
    context
        .adopt(release)
        .thenRun(
            () -> {
              undelivered--;
              deliver.run();
            });
    if (state == State.STARTED) {
      release.complete(null);
    } else {
      held.add(new Held(message, release));
    }
  }

  /**
   * If the service ended before it had refused a message, that message would start it again, over
   * and over until its deadline.
   */
  private void fail(Throwable cause) {
    state = State.FAILED;
    context.plugin().log().error("{}.lua failed to start", script, cause);
    held.forEach(one -> refuse(one.message()));
    context.timers().after(FAILED_WAIT, exit);
  }

  private void refuse(Call<?> message) {
    message.fail(new TactusException(503, "launch_failed", "The service failed to start."));
    exit.run();
  }
}
