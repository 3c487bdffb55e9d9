package dev.tactus.matchmaker;

import dev.tactus.api.Player;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.matchmaker.Protocol.Ended;
import dev.tactus.matchmaker.Protocol.Found;
import dev.tactus.matchmaker.Protocol.QueueRequest;
import org.jspecify.annotations.Nullable;

/** What the matchmaker's services send each other. */
final class Messages {
  static final String QUEUE = "queue";
  static final String CANCEL = "cancel";

  /** Asks a queue whether a player is free to queue for another kind. If not, it refuses. */
  static final String RELEASE = "release";

  static final String PUSH = "push";

  private Messages() {}

  /**
   * A client's request for a ticket.
   *
   * @param key the request's key, if it has one
   * @param routes the handle of the {@link MatchmakerRoutes} that answers the request
   */
  record Application(
      Player player, long connection, @Nullable String key, QueueRequest request, long routes) {}

  /** An application, with the handle of the {@link PlayerIndex} that has noted it. */
  record Indexed(Application application, long index) {}

  /** How a ticket has ended: one of {@code found} and {@code ended} is set. */
  record Push(Player player, @Nullable Found found, @Nullable Ended ended) {
    void send(ServiceContext context) {
      if (found != null) {
        context.players().push(player, Protocol.TYPE, Protocol.FOUND, found);
      } else {
        context.players().push(player, Protocol.TYPE, Protocol.ENDED, ended);
      }
    }
  }
}
