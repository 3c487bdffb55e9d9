package dev.tactus.core.room;

import dev.tactus.core.journal.Opening;
import java.util.concurrent.CompletionStage;

/** Keeps to one room for each key, over all nodes. Safe on any thread. */
public interface RoomKeys {
  /** A room's id, and its code if it is private. */
  record Named(String id, String code) {
    public static Named of(Opening opening) {
      return new Named(Long.toUnsignedString(opening.getGameId()), opening.getCode());
    }
  }

  /** Gives the opening's key to its room, unless another has it. Returns the room that has it. */
  CompletionStage<Named> claim(Opening opening);

  /** Frees the opening's key, if it has one. It tries until that is done. */
  CompletionStage<?> release(Opening opening);
}
