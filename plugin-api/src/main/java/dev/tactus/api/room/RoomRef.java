package dev.tactus.api.room;

import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One service's reference to a room. Stages complete once the room's step is over. */
@Provided
public interface RoomRef {
  /** The room's id. */
  String id();

  /**
   * The code that lets a player into this room, if it is private. It comes with the {@link Rooms}
   * call that made or found the room; a reference from {@link Rooms#room} never has one.
   */
  Optional<String> code();

  /**
   * Holds a seat, which the player takes by joining, with no admission. Fails with 409 if the room
   * is full.
   *
   * @param seat for {@link RoomContext#seat}
   */
  CompletionStage<Void> reserve(Player player, @Nullable Object seat);

  /** Sends a message to the room's {@link RoomContext#onMessage} handler. */
  CompletionStage<Void> send(String name, @Nullable Object data);

  /** Closes the room, with a reason that its players are told. */
  CompletionStage<Void> close(String reason);
}
