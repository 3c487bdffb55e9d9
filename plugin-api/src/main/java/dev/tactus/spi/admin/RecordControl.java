package dev.tactus.spi.admin;

import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * The finished records that this node keeps; in a cluster, those with the role {@code record} have
 * them. The methods that return no stage block. An unknown name is a 404. See {@link NodeControl}.
 */
@Provided
public interface RecordControl {
  /** A record. Its {@code room} and {@code kind} are empty if its first frame can't be read. */
  @Provided
  record Entry(String name, long bytes, Instant finished, String room, String kind) {}

  /** How a replay went. {@code problem} is empty if it came out the same. */
  @Provided
  record Verification(boolean same, long ticks, String problem) {}

  /**
   * A playback that waits for viewers.
   *
   * @param room what any player who is told it can join
   * @param page the game's page for it, as a path on a web listener; empty if it has none
   */
  @Provided
  record Playback(String room, String page) {}

  /** The records whose names contain {@code filter}, newest first, less the first {@code skip}. */
  List<Entry> list(String filter, int skip, int limit) throws IOException;

  /** Opens a record's bytes. */
  InputStream open(String name) throws IOException;

  /** Replays a record on its own build, and compares. */
  CompletionStage<Verification> verify(String name);

  /** Prepares a playback with that player's view, or else a spectator's. */
  CompletionStage<Playback> playback(String name, Optional<Player> eyes);
}
