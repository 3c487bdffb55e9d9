package dev.tactus.matchmaker;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.matchmaker.Terms;
import dev.tactus.matchmaker.Messages.Application;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One ticket, from its request until it is matched or ends. */
final class Entry {
  /** The outcome of its {@link TicketCheck}. */
  record Accepted(Pool pool, Terms terms, JsonNode seat) {}

  final String id;
  final Player player;
  final long connection;

  /**
   * The handles of the {@link MatchmakerRoutes} and the {@link PlayerIndex} that it came through.
   */
  final long routes;

  final long index;

  /** The node's uptime when it came. */
  final Duration since;

  long timeoutTimer;

  /** Whether a room is being booked for it, so that a pass must skip it. */
  boolean busy;

  boolean matched;

  private @Nullable Accepted accepted;

  Entry(String id, Application application, long index, Duration since) {
    this.id = id;
    this.player = application.player();
    this.connection = application.connection();
    this.routes = application.routes();
    this.index = index;
    this.since = since;
  }

  void accept(Accepted agreed) {
    accepted = agreed;
  }

  boolean isAccepted() {
    return accepted != null;
  }

  Accepted accepted() {
    return requireNonNull(accepted);
  }
}
