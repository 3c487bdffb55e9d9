package dev.tactus.core.recovery;

import java.io.IOException;

/** Where marks outlive a process. Safe on any thread. */
interface CrashMarks {
  /** Whether a write costs so little that each step can have two, on the room's own thread. */
  boolean isLocal();

  /** The match's mark, with the death counted that has left it unfinished. It may block. */
  CrashMark read(long gameId) throws IOException;

  /**
   * {@link CrashMark#NONE} deletes the mark. A failure is only logged, so that no match waits for
   * it.
   */
  void write(long gameId, CrashMark mark);
}
