package dev.tactus.core.lobby;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import org.jspecify.annotations.Nullable;

/**
 * Hears how many seats are free in a kind's public rooms on this node. Called on the lobby's turn.
 */
public interface VacancyListener {
  VacancyListener NONE = (kind, terms, freeSeats, arrived) -> {};

  /**
   * Is called at each change.
   *
   * @param terms the part of the rooms' options that joiners must share
   * @param arrived a player whose "join or create" the count now includes
   */
  void onVacancies(String kind, ByteString terms, int freeSeats, @Nullable Player arrived);
}
