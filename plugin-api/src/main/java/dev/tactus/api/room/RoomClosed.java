package dev.tactus.api.room;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a kind's {@linkplain RoomType#reportTo service} is called with, under {@link #METHOD}. To
 * get a typed outcome, read it as a record of your own with these names.
 *
 * @param kind empty if the match's record is too damaged to name its kind; then every kind's
 *     service is told
 * @param reason {@code finished}, or why else it closed
 * @param players all who ever had a seat, in the order they joined
 */
@Provided
public record RoomClosed(
    String room,
    String kind,
    String reason,
    List<Player> players,
    @Nullable JsonNode options,
    @Nullable JsonNode outcome) {
  /** The method's name. */
  public static final String METHOD = "room_closed";
}
