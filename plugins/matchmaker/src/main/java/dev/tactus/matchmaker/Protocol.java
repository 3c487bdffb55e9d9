package dev.tactus.matchmaker;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The matchmaker's part of the wire. */
final class Protocol {
  static final int TYPE = 1004;
  static final int QUEUE = 1;
  static final int CANCEL = 2;
  static final int FOUND = 100;
  static final int ENDED = 101;

  private Protocol() {}

  record QueueRequest(
      String kind,
      JsonNode options,
      @Nullable JsonNode join,
      @JsonProperty("min_players") @Nullable Integer minPlayers,
      @JsonProperty("max_players") @Nullable Integer maxPlayers,
      Map<String, String> attributes,
      double rating) {
    QueueRequest {
      if (kind == null) {
        throw new IllegalArgumentException("kind is missing");
      }
      // A missing value becomes JSON's null when it is copied from one service to the next.
      join = join == null || join.isNull() ? null : join;
    }
  }

  record Queued(String ticket, double rating) {}

  record Cancelled(boolean cancelled) {}

  record Found(String ticket, String room, String kind, List<Player> players) {}

  record Ended(String ticket, String reason) {}
}
