package dev.tactus.spi.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** This node's rooms. One that isn't here fails with 404. See {@link NodeControl}. */
@Provided
public interface RoomControl {
  /** A room, and the handle of its service. */
  @Provided
  record Entry(
      String room,
      String kind,
      String plugin,
      long handle,
      Instant started,
      int players,
      int maxPlayers,
      boolean isPrivate,
      boolean recorded) {}

  /** Some rooms, and how many of that kind the node has in all. */
  @Provided
  record Page(List<Entry> rooms, int total) {}

  /**
   * A room between two steps.
   *
   * @param state the shared view as its clients last got it, or a null node
   * @param views those of the players who have their own, by player id
   */
  @Provided
  record Details(
      Entry room,
      long tick,
      List<Player> players,
      int spectators,
      JsonNode options,
      JsonNode state,
      Map<String, JsonNode> views) {}

  /**
   * A match that can't play for now.
   *
   * @param kind empty if its record can't be read
   * @param nextTry null while it is being tried
   */
  @Provided
  record Suspended(
      String room, String kind, String cause, Instant since, @Nullable Instant nextTry) {}

  /**
   * A close report that is kept, because its handler has failed.
   *
   * @param report the {@link dev.tactus.api.room.RoomClosed} that the service was called with
   */
  @Provided
  record FailedReport(
      String room, String kind, String service, String cause, Instant since, JsonNode report) {}

  /** The rooms whose ids follow {@code after}, oldest first. An empty text is no condition. */
  Page list(String kind, String after, int limit);

  /** Looks into a room, and changes nothing in it. */
  CompletionStage<Details> inspect(String room);

  /** The matches that are suspended, oldest first. */
  List<Suspended> suspended();

  /** Restores a suspended match from its record now. Fails with 409 and the cause if it can't. */
  CompletionStage<Void> retry(String room);

  /**
   * Closes a room with the reason {@code operator}. Its players hear of it, and so does its game
   * unless it is suspended. A suspended match closes only once its record can say so.
   */
  CompletionStage<Void> close(String room);

  /** Up to 1,000 failed close reports of all nodes, by room. */
  CompletionStage<List<FailedReport>> failedReports(int limit);

  /**
   * Delivers a failed report again now. Fails with 409 and the cause if its handler still fails.
   */
  CompletionStage<Void> redeliver(String room);

  /** Gives a failed report up for good. */
  CompletionStage<Void> discardReport(String room);

  /**
   * Moves a room to that node, or else to a lightly loaded one. Fails with 409 if the room isn't
   * recorded, or no other node can take it.
   */
  CompletionStage<Void> move(String room, OptionalInt node);
}
