package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Write;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.admin.PlayerControl.Ban;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Operators' bans, kept in the store so all gates see them. Runs on the login service's turn. */
record Bans(Accounts accounts, Scheduler clock) {
  static final String REASON = "banned";

  private static final String KEY = "ban";

  CompletionStage<Optional<Ban>> find(Player player) {
    return accounts.banOf(player).get(KEY, Ban.class);
  }

  CompletionStage<Ban> add(Player player, String reason, Optional<Duration> length) {
    Instant now = clock.now().truncatedTo(ChronoUnit.MILLIS);
    Ban ban = new Ban(reason, now, length.map(now::plus).orElse(null));
    Write write = Write.put(KEY, ban);
    return accounts
        .banOf(player)
        .write(List.of(length.map(write::expiresIn).orElse(write)))
        .thenApply(done -> ban);
  }

  CompletionStage<Boolean> lift(Player player) {
    return find(player)
        .thenCompose(ban -> accounts.banOf(player).delete(KEY).thenApply(done -> ban.isPresent()));
  }

  /** Fails for a player who is banned. */
  CompletionStage<Void> check(Player player) {
    return find(player)
        .thenAccept(
            found -> {
              if (found.isPresent()) {
                Ban ban = found.get();
                String until = ban.until() == null ? "" : " until " + ban.until();
                throw new TactusException(
                    403,
                    REASON,
                    "You are banned"
                        + until
                        + (ban.reason().isBlank() ? "." : ": " + ban.reason()));
              }
            });
  }
}
