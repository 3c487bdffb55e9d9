package dev.tactus.core.match;

import static java.util.Objects.requireNonNullElseGet;

import dev.tactus.core.journal.Snapshot;
import java.util.LinkedHashMap;
import java.util.Map;

/** The answers of the players who have left, so that their keys still count if they come back. */
final class DepartedAnswers {
  private static final int REMEMBERED_KEYS = 4096;

  private final Map<String, SeatAnswers> byPlayer = new LinkedHashMap<>(0);
  private int keys;

  /** Forgets those who left first, if there are too many keys. */
  void add(String player, SeatAnswers answers) {
    if (answers.size() > 0) {
      byPlayer.put(player, answers);
      keys += answers.size();
    }
    while (keys > REMEMBERED_KEYS) {
      take(byPlayer.keySet().iterator().next());
    }
  }

  SeatAnswers take(String player) {
    SeatAnswers answers = requireNonNullElseGet(byPlayer.remove(player), SeatAnswers::new);
    keys -= answers.size();
    return answers;
  }

  void save(Snapshot.Builder snapshot) {
    byPlayer.forEach(
        (player, answers) -> answers.save(snapshot.addDepartedBuilder().setPlayer(player)));
  }

  void restore(Snapshot snapshot) {
    snapshot.getDepartedList().forEach(saved -> add(saved.getPlayer(), new SeatAnswers(saved)));
  }
}
