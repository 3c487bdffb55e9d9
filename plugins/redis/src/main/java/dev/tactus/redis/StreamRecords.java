package dev.tactus.redis;

import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.UnifiedJedis;

/** Finds and opens the records in Redis, whoever owns them. Its reads block. */
record StreamRecords(UnifiedJedis client, JournalKeys keys) {
  private static final Script REMOVE = Script.load("journal/remove.lua");
  private static final String SIZE_OF_PART = "bytes:";

  /** The running record, or else the latest finished one. */
  StreamFrames latest(long gameId, boolean fromSnapshot) throws IOException {
    Map<String, String> match = match(gameId);
    if (match.isEmpty() || match.containsKey("ended")) {
      int part =
          match.keySet().stream()
              .filter(field -> field.startsWith(SIZE_OF_PART))
              .mapToInt(field -> Integer.parseInt(field.substring(SIZE_OF_PART.length())))
              .max()
              .orElse(0);
      return finished(gameId, part, match);
    }
    return new StreamFrames(
        client,
        keys.stream(gameId, (int) number(match, "part")),
        number(match, "bytes"),
        true,
        fromSnapshot
            ? new StreamFrames.Offset(number(match, "snapshot"), number(match, "snapshot_at"))
            : StreamFrames.Offset.NONE);
  }

  StreamFrames finished(Part part) throws IOException {
    return finished(part.gameId(), part.number(), match(part.gameId()));
  }

  private StreamFrames finished(long gameId, int part, Map<String, String> match)
      throws IOException {
    String stream = keys.stream(gameId, part);
    if (!match.containsKey(SIZE_OF_PART + part)) {
      throw new NoSuchFileException(stream, null, "Redis has no such record");
    }
    return new StreamFrames(
        client, stream, number(match, SIZE_OF_PART + part), false, StreamFrames.Offset.NONE);
  }

  /** Works out the cut that makes the running record end at {@code position}. */
  MatchWriter.Cut cutAt(long gameId, long position) throws IOException {
    StreamFrames frames = latest(gameId, false);
    StreamFrames.Offset snapshot = StreamFrames.Offset.NONE;
    while (frames.position() < position) {
      long at = frames.position();
      Frame frame = frames.next();
      if (frame == null || frames.position() > position) {
        throw new IOException(
            "No frame of room " + Long.toUnsignedString(gameId) + " ends at byte " + position);
      }
      if (frame.cmd() == Frame.SNAPSHOT) {
        snapshot = new StreamFrames.Offset(frames.number(), at);
      }
    }
    return new MatchWriter.Cut(frames.number(), position, snapshot.number(), snapshot.position());
  }

  /**
   * Says whether that was the last part of an ended match. It goes through the pipeline, so that a
   * failover doesn't bring the part back.
   */
  CompletableFuture<Boolean> remove(Part part, Pipeline pipeline) {
    long gameId = part.gameId();
    return new ScriptCall(
            REMOVE,
            keys.match(gameId),
            keys.stream(gameId, part.number()),
            keys.finished(JournalKeys.shardOf(gameId)))
        .with(Long.toUnsignedString(gameId), part.number(), part.name())
        .submit(pipeline)
        .thenApply(reply -> Boolean.parseBoolean(reply.text(0)));
  }

  private Map<String, String> match(long gameId) throws IOException {
    return Failures.checked(() -> client.hgetAll(keys.match(gameId)));
  }

  private static long number(Map<String, String> match, String field) {
    return Long.parseLong(match.getOrDefault(field, "0"));
  }
}
