package dev.tactus.core.replay;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Selects the outputs that one player, or a spectator, was sent. A player sees nothing while they
 * have no seat, because a spectator's view may reveal more than theirs.
 */
final class ViewFilter {
  private final @Nullable Player player;
  private boolean isPresent;
  private boolean needsOwnView;
  private @Nullable Capture shared;
  private @Nullable Capture own;
  private ByteString outcome = ByteString.EMPTY;
  private String closedFor = "";

  ViewFilter(@Nullable Player player, List<Player> seated) {
    this.player = player;
    this.isPresent = player == null || seated.contains(player);
  }

  /** Takes each step's outputs, in order. */
  VisibleStep see(Match match, List<Output> outputs) {
    Capture before = state();
    needsOwnView = player != null && match.hasOwnViews();
    List<Output.Push> pushes = new ArrayList<>(0);
    for (Output output : outputs) {
      if (output instanceof Output.Push push && reaches(push)) {
        pushes.add(
            new Output.Push(null, List.of(), push.action(), push.data(), push.isTransient()));
      } else if (output instanceof Output.State view && view.of() == null) {
        shared = view.view();
      } else if (output instanceof Output.State view && Objects.equals(view.of(), player)) {
        own = view.view();
      } else if (output instanceof Output.Seated seated && seated.player().equals(player)) {
        isPresent = true;
      } else if (output instanceof Output.Unseated gone && gone.player().equals(player)) {
        isPresent = false;
        own = null;
      } else if (output instanceof Output.Closed closed) {
        closedFor = closed.reason();
        outcome = isPresent ? closed.outcome() : ByteString.EMPTY;
      }
    }
    Capture after = state();
    return new VisibleStep(
        match.tick(), match.nanos(), pushes, Objects.equals(before, after) ? null : after);
  }

  private boolean reaches(Output.Push push) {
    if (player == null) {
      return push.to() == null;
    }
    return isPresent
        && (push.to() == null ? !push.except().contains(player) : player.equals(push.to()));
  }

  @Nullable Capture state() {
    if (!isPresent) {
      return null;
    }
    return needsOwnView ? own : shared;
  }

  /** How the match has closed itself, if it has. */
  Optional<PlaybackCursor.Ending> ending() {
    return closedFor.isEmpty()
        ? Optional.empty()
        : Optional.of(new PlaybackCursor.Ending(closedFor, outcome));
  }
}
