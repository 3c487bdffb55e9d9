package dev.tactus.core.room;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.journal.Input;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * What services can ask of rooms, wherever those run. Data is JSON text, or empty for none. Safe on
 * any thread.
 */
interface Venue {
  /** No room is found by an empty key. */
  record Order(String kind, String key, String options, boolean isPrivate) {}

  /** The code is empty for a public room. */
  record Made(String id, String code) {
    static Made of(LiveRoom room) {
      return new Made(room.id, room.opening.getCode());
    }
  }

  record Application(
      String kind, @Nullable String key, String options, Player player, String join) {}

  record Listed(List<Rooms.Listing> rooms) {}

  record Viewing(String room, Player viewer, @Nullable Player as) {}

  static RawData raw(String json) {
    return new RawData(ByteString.copyFromUtf8(json), false);
  }

  CompletionStage<Made> open(Order order);

  /** Gives the seat's data. */
  CompletionStage<String> admit(Application application);

  CompletionStage<Listed> list(String kind);

  CompletionStage<Rooms.Kind> kind(String name);

  CompletionStage<?> submit(String room, Input input);

  CompletionStage<String> playback(Viewing viewing);

  /** One of this node's rooms has closed. */
  default void onClosed(LiveRoom room) {}
}
