package dev.tactus.core.recording;

import dev.tactus.api.Player;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Match;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.spi.record.Frame;

/** Makes and names the last frame of a record. */
public final class ClosingFrames {
  private ClosingFrames() {}

  public static Closing.Builder of(Match match, Opening opening, String reason) {
    return Closing.newBuilder()
        .setOpening(opening)
        .setReason(reason)
        .addAllPlayers(match.everyone().stream().map(Player::id).toList())
        .setTick(match.tick())
        .setNanos(match.nanos())
        .setRecordName(match.recordName());
  }

  public static Frame frameOf(Closing closing) {
    return new Frame(Frame.END, MatchRecord.secondsOf(closing.getNanos()), closing.toByteString());
  }

  public static String nameOf(Closing closing) {
    Opening opening = closing.getOpening();
    return closing.getRecordName().isEmpty()
        ? opening.getKind() + "-" + Long.toUnsignedString(opening.getGameId())
        : closing.getRecordName();
  }
}
