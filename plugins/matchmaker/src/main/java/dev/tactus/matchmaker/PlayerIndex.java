package dev.tactus.matchmaker;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.matchmaker.Messages.Application;
import dev.tactus.matchmaker.Messages.Indexed;
import dev.tactus.matchmaker.Protocol.Cancelled;
import dev.tactus.matchmaker.Protocol.Queued;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A keyed service for one shard of the players, which knows the kind that each last queued for. It
 * sends a cancel to the right queue, and holds a player to one ticket over all kinds, whichever
 * game node their requests come through.
 */
final class PlayerIndex implements Service {
  static final String TYPE = "index";
  private static final int SHARDS = 32;

  /** Covers the time that an application may take to reach its queue. */
  private static final Duration MARGIN = Duration.ofMinutes(1);

  private static final class Row {
    /** The only kind for which the player may have a ticket. */
    @Nullable String kind;

    /** Completes when the player's latest request has been passed on, or refused. */
    CompletionStage<?> passedOn = completedFuture(null);

    long expiryTimer;
  }

  private final ServiceContext context;
  private final Duration rowLifetime;
  private final Map<Player, Row> rows = new HashMap<>();

  PlayerIndex(ServiceContext context, Settings settings) {
    this.context = context;
    this.rowLifetime = settings.timeout().plus(MARGIN);
    context.on(Messages.QUEUE, Application.class, this::queue);
    context.on(Messages.CANCEL, Player.class, this::cancel);
  }

  static String shardOf(Player player) {
    return Integer.toString(Math.floorMod(player.id().hashCode(), SHARDS));
  }

  private void queue(Call<Application> call) {
    Application application = call.data();
    inOrder(
        application.player(),
        call,
        row ->
            switchKind(row, application)
                .thenRun(
                    () ->
                        call.replyWith(
                            queueOf(application.request().kind())
                                .call(
                                    Messages.QUEUE,
                                    new Indexed(application, context.handle()),
                                    Queued.class))));
  }

  /** A client may name any kind, so no queue is started before the kind is known to exist. */
  private CompletionStage<?> switchKind(Row row, Application application) {
    String kind = application.request().kind();
    if (kind.equals(row.kind)) {
      return completedFuture(null);
    }
    CompletionStage<?> released =
        row.kind == null
            ? completedFuture(null)
            : queueOf(row.kind).call(Messages.RELEASE, application, Void.class);
    return released.thenCompose(free -> context.rooms().kind(kind)).thenRun(() -> row.kind = kind);
  }

  private void cancel(Call<Player> call) {
    inOrder(
        call.data(),
        call,
        row -> {
          call.replyWith(
              row.kind == null
                  ? completedFuture(new Cancelled(false))
                  : queueOf(row.kind).call(Messages.CANCEL, call.data(), Cancelled.class));
          return completedFuture(null);
        });
  }

  /**
   * Runs {@code passOn} once the player's earlier requests have been passed on. It doesn't wait for
   * their answers, so a cancel reaches a ticket that is still being checked.
   */
  private void inOrder(Player player, Call<?> call, Function<Row, CompletionStage<?>> passOn) {
    Row row = rows.computeIfAbsent(player, same -> new Row());
    context.timers().cancel(row.expiryTimer);
    row.expiryTimer = context.timers().after(rowLifetime, () -> rows.remove(player));
    row.passedOn =
        context
            .adopt(row.passedOn)
            .thenCompose(earlier -> passOn.apply(row))
            .exceptionally(
                failure -> {
                  call.fail(failure);
                  return null;
                });
  }

  private ServiceRef queueOf(String kind) {
    return context.keyed(KindQueue.TYPE, kind);
  }
}
