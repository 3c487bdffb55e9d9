package dev.tactus.core.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.journal.Closing;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One record, as {@code record list} shows it.
 *
 * @param match what is known of it; null unless it begins as a Tactus match does
 */
record RecordSummary(Path file, State state, @Nullable Closing match) {
  private static final String ROW = "%-20s  %-12s  %16s  %8s  %-8s  %-32s  %s";
  static final String HEADINGS =
      ROW.formatted("STARTED", "KIND", "GAME", "LENGTH", "STATE", "FILE", "PLAYERS");

  enum State {
    FINISHED,
    ROLLED,
    RUNNING,
    DAMAGED,
    FOREIGN;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Files that have no date sort last. */
  Instant started() {
    return match == null
        ? Instant.MAX
        : Instant.ofEpochMilli(match.getOpening().getStartedMillis());
  }

  String row() {
    String name = Printable.of(file.getFileName().toString());
    if (match == null) {
      return ROW.formatted("-", "-", "-", "-", state.word(), name, "-");
    }
    return ROW.formatted(
        started().truncatedTo(ChronoUnit.SECONDS),
        Printable.of(match.getOpening().getKind(), 40),
        Long.toUnsignedString(match.getOpening().getGameId()),
        Printable.time(TimeUnit.NANOSECONDS.toSeconds(match.getNanos())),
        state.word(),
        name,
        Printable.of(
            match.getPlayersCount() + ": " + String.join(" ", match.getPlayersList()), 80));
  }

  String json() {
    ObjectNode line = JsonNodeFactory.instance.objectNode();
    line.put("file", file.toString()).put("state", state.word());
    if (match != null) {
      line.put("game_id", Long.toUnsignedString(match.getOpening().getGameId()))
          .put("kind", match.getOpening().getKind())
          .put("part", match.getOpening().getPart())
          .put("started", started().toString())
          .put("seconds", match.getNanos() / 1e9)
          .put("ticks", match.getTick())
          .put("reason", match.getReason().isEmpty() ? null : match.getReason());
      match.getPlayersList().forEach(line.putArray("players")::add);
    }
    return Printable.of(line.toString());
  }
}
