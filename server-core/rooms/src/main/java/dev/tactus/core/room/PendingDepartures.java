package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.core.match.Match;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds back the news of leaves, kicks and closes until the writes of their hooks have landed, so
 * that the player's next room reads what this one has saved.
 */
final class PendingDepartures {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  /** Below the default timeouts of requests and calls, so that the answer still reaches them. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(4);

  /** What one step's departures have yet to say. */
  static final class Group {
    private final Set<Long> chains;
    private final Set<Player> players = new HashSet<>(2);
    private final List<Runnable> news = new ArrayList<>(2);
    private long timer;

    Group(Set<Long> chains) {
      this.chains = chains;
    }

    void defer(Player leaver, Runnable push) {
      players.add(leaver);
      news.add(push);
    }

    /** For a player who leaves and comes back within the step. */
    void releaseIfFor(Player player) {
      if (players.contains(player)) {
        news.forEach(Runnable::run);
        news.clear();
      }
    }

    InputSender defer(InputSender sender) {
      return (data, failure) -> news.add(() -> sender.answer(data, failure));
    }
  }

  private final LiveRoom room;
  private final Runnable onReleased;
  private final List<Group> groups = new ArrayList<>(0);

  PendingDepartures(LiveRoom room, Runnable onReleased) {
    this.room = room;
    this.onReleased = onReleased;
  }

  /** Call once the step's outputs have been dispatched into the group. */
  void add(Group group) {
    groups.add(group);
    group.timer =
        room.cell
            .timers()
            .after(
                LONGEST_WAIT,
                () -> {
                  LOG.warn(
                      "Room {} of {} answers a leave, kick or close whose writes haven't landed in {} s",
                      room.id(),
                      room.opening.getKind(),
                      LONGEST_WAIT.toSeconds());
                  release(group::equals);
                });
  }

  boolean isEmpty() {
    return groups.isEmpty();
  }

  void releaseLanded(Match match) {
    if (!isEmpty()) {
      release(group -> !match.awaitsAny(group.chains));
    }
  }

  /** A player who comes back must hear of the old seat's end before they hear of the new seat. */
  void releaseFor(Player player) {
    release(group -> group.players.contains(player));
  }

  void releaseAll() {
    release(group -> true);
  }

  private void release(Predicate<Group> isDue) {
    for (Group group : groups.stream().filter(isDue).toList()) {
      groups.remove(group);
      room.cell.timers().cancel(group.timer);
      group.news.forEach(Runnable::run);
      onReleased.run();
    }
  }
}
