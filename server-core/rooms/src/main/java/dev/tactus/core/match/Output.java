package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.store.Operation;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.Json;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that leaves a room, encoded when it was made. */
public sealed interface Output {
  /** Adds everything that distinguishes this output to the digest. */
  void describe(Digest digest);

  /** What the lobby knows of a room. */
  record Occupancy(
      int seated, Set<Player> expected, boolean locked, boolean closing, ByteString labels)
      implements Output {
    public static final Occupancy NEW = new Occupancy(0, Set.of(), false, false, ByteString.EMPTY);

    @Override
    public void describe(Digest digest) {
      digest.add('O').add(seated).add(expected.size()).add(locked).add(closing).add(labels);
    }
  }

  /** The step's input number {@code input} has seated the player, or found them seated already. */
  record Seated(Player player, int input) implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('S').add(player.id());
    }
  }

  /** A player has lost their seat. An empty reason means that they left by choice. */
  record Unseated(Player player, String reason) implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('U').add(player.id()).add(reason);
    }
  }

  /** A push to one player, or else to everyone but {@code except}. */
  record Push(
      @Nullable Player to,
      List<Player> except,
      int action,
      @Nullable Encoded data,
      boolean isTransient)
      implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('P').add(to == null ? "" : to.id()).add(action).add(data).add(isTransient);
      except.forEach(player -> digest.add(player.id()));
    }
  }

  /**
   * A changed view: that of the player {@code of}, or the shared view if that is null.
   *
   * @param printed the JSON that format 1 digests; null in later formats
   */
  record State(@Nullable Player of, Capture view, @Nullable Json printed) implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('V').add(of == null ? "" : of.id());
      if (printed == null) {
        digest.add(view.hash());
      } else {
        digest.add(printed);
      }
    }
  }

  /** The weights of the entities in the view that this player now has. */
  record Weighed(Player of, Weights weights) implements Output {
    /** They affect only when things are sent, which is no part of the match. */
    @Override
    public void describe(Digest digest) {}
  }

  /** The view that this player now has includes their inputs up to this number. */
  record Progress(Player of, long input) implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('I').add(input);
    }
  }

  /** The answer to the step's input number {@code input}. A success with no data has none. */
  record Answer(int input, @Nullable Encoded data, @Nullable TactusException failure)
      implements Output {
    /** A failure's message is left out, since it depends on {@code debug}. */
    @Override
    public void describe(Digest digest) {
      digest.add('A').add(input).add(data);
      if (failure != null) {
        digest.add(failure.code()).add(failure.reason());
      }
    }
  }

  /** An output whose result comes back as an input with its number. */
  sealed interface RoomCall extends Output {
    long number();

    /** Whether it may change something outside, and so must wait for the record's sync. */
    default boolean hasEffect() {
      return true;
    }
  }

  record Call(long number, String service, String method, ByteString data) implements RoomCall {
    @Override
    public void describe(Digest digest) {
      digest.add('C').add(number).add(service).add(method).add(data);
    }
  }

  record StoreCall(long number, Json description, Operation<?> operation) implements RoomCall {
    @Override
    public boolean hasEffect() {
      return operation.isWrite();
    }

    @Override
    public void describe(Digest digest) {
      digest.add('T').add(number).add(description);
    }
  }

  /** One of the game's own frames for the record. */
  record Note(int cmd, ByteString data) implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('N').add(cmd).add(data);
    }
  }

  /** The match's last output. */
  record Closed(String reason, ByteString outcome, List<Player> players) implements Output {
    @Override
    public void describe(Digest digest) {
      digest.add('X').add(reason).add(outcome);
    }
  }
}
