package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.NotOwnerException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The writers of the matches that one node has begun or claimed. */
final class MatchWriters {
  private final Connection connection;
  private final JournalData data;
  private final Map<Long, MatchWriter> writers = new HashMap<>();
  private @Nullable String self;

  MatchWriters(Connection connection, JournalData data) {
    this.connection = connection;
    this.data = data;
  }

  /** Names the owner of the matches that are begun from now on. The others keep their name. */
  void join(String node) {
    self = node;
  }

  boolean isSelf(String node) {
    return node.equals(self);
  }

  void onStart(long gameId) {
    if (self != null) {
      writers.putIfAbsent(
          gameId, new MatchWriter(connection, data, gameId, self, 1, RecordEnd.EMPTY));
    }
  }

  /**
   * Lets appends go on from {@code end}, after a claim has found that {@code node} owns the match.
   *
   * @param isNew false if the claim changed nothing. A writer at that epoch is then kept, since it
   *     may have a write on its way whose frame numbers a new writer would use again.
   */
  void onClaimed(long gameId, String node, long epoch, RecordEnd end, boolean isNew) {
    MatchWriter known = writers.get(gameId);
    if (isNew || known == null || !known.writesAs(node, epoch)) {
      writers.put(gameId, new MatchWriter(connection, data, gameId, node, epoch, end));
    }
  }

  MatchWriter require(long gameId) throws NotOwnerException {
    MatchWriter writer = writers.get(gameId);
    if (writer == null) {
      throw MatchWriter.refusal(gameId, "this node has neither begun nor claimed it");
    }
    return writer;
  }

  /** A finish needs no known epoch, so that it can be repeated after it has succeeded. */
  MatchWriter toFinish(long gameId) throws NotOwnerException {
    return self == null || writers.containsKey(gameId)
        ? require(gameId)
        : new MatchWriter(
            connection, data, gameId, self, JournalData.UNKNOWN_EPOCH, RecordEnd.EMPTY);
  }

  void onFinished(long gameId, MatchWriter writer) {
    writers.remove(gameId, writer);
  }

  void release(long gameId) {
    writers.remove(gameId);
  }
}
