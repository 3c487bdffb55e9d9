package dev.tactus.spi.store;

import java.util.concurrent.CompletionStage;

/**
 * A store that can refuse the writes of a node that has been replaced. A cluster needs one. A node
 * that runs alone can use any {@link StoreBackend}.
 */
public interface FencedStore extends StoreBackend {
  /**
   * Names the writer of all writes that are asked for from now on. Until the first call, writes
   * have no writer, and are never refused.
   *
   * @param term counts from 1 for each {@code node}
   */
  void writeAs(String node, long term);

  /**
   * Bars a node's terms up to {@code term}, for at least 30 days. Once the stage has completed, no
   * write of theirs takes effect: each fails with 503 {@code fenced}, also one that was asked for
   * earlier and is still on its way. The check and the write are one atomic step. Reads go on.
   */
  CompletionStage<Void> bar(String node, long term);
}
