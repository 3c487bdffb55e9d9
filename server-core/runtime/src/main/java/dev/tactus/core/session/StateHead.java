package dev.tactus.core.session;

/**
 * What one player is told along with a state, whose bytes they share with others. Versions are
 * numbered by the room.
 *
 * @param baseline the version that it changes; 0 for a whole state
 * @param anchor for a state on datagrams, the last version that went as a frame; otherwise 0
 * @param input the number of the player's last input that it includes
 * @param waiting how many of their inputs were left waiting
 * @param mustArrive whether a state on datagrams has to take the connection
 */
public record StateHead(
    long version, long baseline, long anchor, long input, int waiting, boolean mustArrive) {
  /** The most bytes that it adds to a state. */
  public static final int MAX_BYTES = 34;

  public boolean isOnDatagrams() {
    return anchor != 0;
  }

  public StateHead reliably() {
    return new StateHead(version, baseline, anchor, input, waiting, true);
  }

  boolean hasProgress() {
    return input != 0;
  }
}
