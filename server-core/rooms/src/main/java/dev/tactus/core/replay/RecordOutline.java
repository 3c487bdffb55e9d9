package dev.tactus.core.replay;

import dev.tactus.api.Player;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What can be read from a record without running it, up to any damage.
 *
 * @param closing its reason is empty unless the record has its last frame
 * @param position the end of the last frame that could be read
 * @param seated the players who have a seat, and perhaps some whom the game has put out
 */
public record RecordOutline(Closing closing, long position, List<Player> seated) {
  public static RecordOutline of(MatchRecord record) throws IOException {
    Closing.Builder closing = Closing.newBuilder().setOpening(record.opening());
    Set<String> players = new LinkedHashSet<>();
    Set<String> seated = new LinkedHashSet<>();
    long position = record.position();
    try {
      for (MatchRecord.Entry entry = record.next(); entry != null; entry = record.next()) {
        if (entry.cmd() == Frame.END) {
          return new RecordOutline(entry.closing(), entry.end(), List.of());
        } else if (entry.cmd() == MatchRecord.SNAPSHOT) {
          Snapshot snapshot = entry.snapshot();
          players.addAll(snapshot.getEveryoneList());
          seated.clear();
          snapshot.getSeatsList().forEach(seat -> seated.add(seat.getPlayer()));
          closing.setRecordName(snapshot.getRecordName());
        } else {
          Step step = record.step(entry);
          players.addAll(step.getSeatedList());
          step.getInputsList().stream()
              .filter(Input::hasLeave)
              .map(Input::getPlayer)
              .forEach(seated::remove);
          seated.addAll(step.getSeatedList());
          closing.setTick(step.getTick()).setNanos(record.nanosOf(step));
        }
        position = entry.end();
      }
    } catch (DamagedRecordException ignored) {
      // The outline covers only the frames before the damage.
    }
    return new RecordOutline(
        closing.addAllPlayers(players).build(),
        position,
        seated.stream().map(Player::new).toList());
  }

  public boolean isClosed() {
    return !closing.getReason().isEmpty();
  }
}
