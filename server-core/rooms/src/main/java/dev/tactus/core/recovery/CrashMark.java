package dev.tactus.core.recovery;

import java.nio.ByteBuffer;

/**
 * What a node leaves behind about a restored match, for whoever restores it next.
 *
 * @param tick the step that is being replayed
 * @param blame how sure it is that the match ends its process, in points
 * @param deaths how many deaths have given it points
 * @param fatalTick the step that was being replayed at the last such death, or -1
 * @param heapBytes the largest heap that the match has been tried in
 */
record CrashMark(State state, long tick, int blame, int deaths, long fatalTick, long heapBytes) {
  static final CrashMark NONE = new CrashMark(State.IDLE, 0, 0, 0, -1, 0);

  static final int BYTES = 36;

  /** With this many points a match is suspended. */
  static final int GUILTY = 6;

  private static final int SUSPECT = 2;

  /** What the match is doing, and so what a death would mean. */
  enum State {
    IDLE,
    /** It may be running, and other matches may be too. */
    UNKNOWN,
    REPLAYING,
    STEPPING
  }

  CrashMark in(State next, long atTick) {
    return new CrashMark(next, atTick, blame, deaths, fatalTick, heapBytes);
  }

  CrashMark withBlame(int points) {
    return new CrashMark(state, tick, points, deaths, fatalTick, heapBytes);
  }

  /** A larger heap may be all that the match has lacked. */
  CrashMark forHeap(long bytes) {
    return bytes > heapBytes ? new CrashMark(State.IDLE, 0, 0, 0, -1, bytes) : this;
  }

  /**
   * The mark of a match whose process has died with this one. A match that kills its replay does so
   * at the same step each time, while an operator's kill lands anywhere.
   */
  CrashMark afterDeath() {
    int points =
        switch (state) {
          case IDLE -> blame;
          case UNKNOWN -> Math.max(blame, SUSPECT);
          case REPLAYING -> blame + (tick == fatalTick ? 3 : 1);
          case STEPPING -> blame + 2;
        };
    return state == State.IDLE
        ? this
        : new CrashMark(
            State.IDLE, 0, points, deaths + 1, state == State.REPLAYING ? tick : -1, heapBytes);
  }

  @SuppressWarnings("EnumOrdinal") // No mark is kept for long.
  ByteBuffer writeTo(ByteBuffer slot) {
    return slot.putLong(0, tick)
        .putLong(8, fatalTick)
        .putLong(16, heapBytes)
        .putInt(24, blame)
        .putInt(28, deaths)
        .putInt(32, state.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  static CrashMark readFrom(ByteBuffer slot) {
    State state = State.values()[Math.floorMod(slot.getInt(32), State.values().length)];
    return new CrashMark(
        state,
        slot.getLong(0),
        slot.getInt(24),
        slot.getInt(28),
        slot.getLong(8),
        slot.getLong(16));
  }
}
