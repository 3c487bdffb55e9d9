package dev.tactus.core.playback;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Build;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A playback that a plugin offers to one viewer, and the rules for what it may show.
 *
 * @param room the match's id or code
 * @param as whose view is asked for, or null for a spectator's
 * @param join for the kind's admission, as JSON
 */
public record PlaybackOffer(
    String plugin, String room, Player viewer, @Nullable Player as, String join) {

  void requireOwnView() {
    if (as != null && !as.equals(viewer)) {
      throw new TactusException(403, "no_seat", "A seat's view is shown only to its player.");
    }
  }

  /** Another plugin's match is treated as missing. */
  void requireOwnKind(Opening match) {
    List<Build.Plugin> lineage = match.getBuild().getPluginsList();
    if (lineage.isEmpty() || !lineage.get(lineage.size() - 1).getId().equals(plugin)) {
      throw Playbacks.noRecord();
    }
  }

  /** The rules that a spectator of the live match met before its admission. */
  void requireOpenToSpectator(Opening match, Kind kind) {
    byte[] code = match.getCodeBytes().toByteArray();
    if (code.length > 0 && !MessageDigest.isEqual(room.getBytes(UTF_8), code)) {
      throw new TactusException(403, "room_private", "The match is shown only with its code.");
    }
    if (kind.rules().maxSpectators() == 0) {
      throw new TactusException(403, "no_spectators", "Nobody may watch this kind of room.");
    }
  }
}
