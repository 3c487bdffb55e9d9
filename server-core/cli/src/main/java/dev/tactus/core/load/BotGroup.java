package dev.tactus.core.load;

import java.util.concurrent.CompletableFuture;

/** The bots that play one copy of a script. Only the schedule's thread calls it; nothing blocks. */
interface BotGroup {
  int size();

  /** Connects one of its bots, and readies it to play. */
  CompletableFuture<?> connect(int part);

  /** {@code due} is when it was meant to happen, by {@link System#nanoTime}. */
  void perform(BotAction action, long due);

  /** The script has ended, and starts again. */
  void rewind();

  /** Logs out and disconnects its bots. */
  CompletableFuture<?> disconnect();
}
