package dev.tactus.core.replay;

import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What can be read from a record without running it, up to any damage.
 *
 * @param closing its reason is empty unless the record has its last frame
 * @param position the end of the last frame that could be read
 */
public record RecordOutline(Closing closing, long position) {
  public static RecordOutline of(MatchRecord record) throws IOException {
    Closing.Builder closing = Closing.newBuilder().setOpening(record.opening());
    Set<String> players = new LinkedHashSet<>();
    long position = record.position();
    try {
      for (MatchRecord.Entry entry = record.next(); entry != null; entry = record.next()) {
        if (entry.cmd() == Frame.END) {
          return new RecordOutline(entry.closing(), entry.end());
        } else if (entry.cmd() == MatchRecord.SNAPSHOT) {
          Snapshot snapshot = entry.snapshot();
          players.addAll(snapshot.getEveryoneList());
          closing.setRecordName(snapshot.getRecordName());
        } else {
          Step step = record.step(entry);
          players.addAll(step.getSeatedList());
          closing.setTick(step.getTick()).setNanos(record.nanosOf(step));
        }
        position = entry.end();
      }
    } catch (DamagedRecordException ignored) {
      // The outline covers only the frames before the damage.
    }
    return new RecordOutline(closing.addAllPlayers(players).build(), position);
  }
}
