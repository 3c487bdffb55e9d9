package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** Each player's logins and resumes that are in progress. Runs on the login service's turn. */
final class PendingLogins {
  private final Map<Player, List<ClientRequest<?>>> underWay = new HashMap<>();

  /** Tracks the request until {@code steps} has completed. */
  CompletionStage<?> keep(Player player, ClientRequest<?> request, CompletionStage<?> steps) {
    underWay.computeIfAbsent(player, first -> new ArrayList<>(1)).add(request);
    return steps.whenComplete(
        (done, failure) ->
            underWay.computeIfPresent(
                player,
                (same, requests) -> {
                  requests.remove(request);
                  return requests.isEmpty() ? null : requests;
                }));
  }

  /** Rejects the player's pending logins, which may have passed the checks just before a ban. */
  void rejectAll(Player player, String reason) {
    for (ClientRequest<?> request : List.copyOf(underWay.getOrDefault(player, List.of()))) {
      request.reject(new TactusException(403, reason, "You have been kicked."));
    }
  }
}
