package dev.tactus.api.room;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Lets a service create and find the rooms of any plugin. */
@Provided
public interface Rooms {
  /** What a kind allows. */
  @Provided
  record Kind(String name, int maxPlayers, boolean serverOnly) {}

  /** A public room, as a list shows it. */
  @Provided
  record Listing(
      String room,
      String kind,
      int players,
      @JsonProperty("max_players") int maxPlayers,
      boolean locked,
      @Nullable JsonNode labels) {}

  /** Makes a room. An unknown kind fails with 404, and options that don't fit with 400. */
  CompletionStage<RoomRef> create(String kind, @Nullable Object options);

  /** Makes a room that admits only reservations and its code. */
  CompletionStage<RoomRef> createPrivate(String kind, @Nullable Object options);

  /** The kind's open room with this key, made with these options if there is none. */
  CompletionStage<RoomRef> getOrCreate(String kind, String key, @Nullable Object options);

  /** The room with this id; using it fails with 404 if there is none. */
  RoomRef room(String id);

  /** Asks a kind's admission, and gives the seat's data, for a later {@link RoomRef#reserve}. */
  CompletionStage<JsonNode> admit(
      String kind, @Nullable Object options, Player player, @Nullable Object join);

  /** The kind's public rooms, oldest first, up to 200. */
  CompletionStage<List<Listing>> list(String kind);

  /** Describes a kind, or fails with 404. */
  CompletionStage<Kind> kind(String name);

  /**
   * Offers a finished match of one of this plugin's kinds to {@code viewer} alone, in place of any
   * that they were offered before, and gives a room id for them to join within 30 s. Fails with 404
   * if there is no such record, with 409 while the match runs, and with 403 for a view that the
   * viewer could not have had in the match.
   *
   * @param room the match's id, or its code, which a spectator of a private room needs
   * @param as the viewer, for their own view and pushes; or null, for a spectator's. A player of
   *     the match who may not spectate gets their own.
   * @param join what a spectator brings to the kind's admission
   */
  CompletionStage<String> playback(
      String room, Player viewer, @Nullable Player as, @Nullable Object join);

  /** Offers a finished match to a viewer who brings nothing to its admission. */
  CompletionStage<String> playback(String room, Player viewer, @Nullable Player as);
}
