package dev.tactus.redis;

import static dev.tactus.redis.Failures.await;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.PluginContext;
import dev.tactus.spi.cluster.ClusterDirectory;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.slf4j.Logger;

/** The journal of a cluster, on Redis Streams. */
@Extension
public final class RedisJournal implements SharedJournal {
  private static final Script CLAIM = Script.load("journal/claim.lua");
  private static final Script LIST = Script.load("journal/list.lua");

  /** Reads have a pool of their own, so that they never keep an append from a connection. */
  private record Links(RedisPool reads, StreamRecords records, Pipeline pipeline) {}

  private final Settings settings;
  private final Logger log;
  private final JournalKeys keys;
  private final Map<Long, MatchWriter> writers = new ConcurrentHashMap<>();
  private final AtomicLong tickets = new AtomicLong();
  private volatile @Nullable Links links;
  private volatile MatchWriter.@Nullable Owner self;

  /** Reads the settings, and opens no connection. */
  public RedisJournal(PluginContext plugin) {
    this(plugin.config(Settings.class), plugin.log());
  }

  RedisJournal(Settings settings, Logger log) {
    this.settings = settings;
    this.log = log;
    this.keys = new JournalKeys(settings);
  }

  @Override
  public String name() {
    return "redis";
  }

  @Override
  public void open(Setup setup) throws IOException {
    connect();
  }

  void connect() throws IOException {
    RedisPool reads = RedisPool.open(settings, log);
    try {
      links =
          new Links(
              reads,
              new StreamRecords(reads.client(), keys),
              new Pipeline("journal", RedisPool.open(settings, log), settings, log));
    } catch (IOException failure) {
      reads.close();
      throw failure;
    }
  }

  @Override
  public void join(String node) {
    self = new MatchWriter.Owner(node, keys, links().pipeline());
  }

  @Override
  public OwnerTable ownerTable() {
    throw new UnsupportedOperationException("Redis has no owner table yet");
  }

  @Override
  public ClusterDirectory directory() {
    return new RedisDirectory(links().reads().client(), settings);
  }

  @Override
  public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    MatchWriter.Owner owner = self;
    if (owner != null && !frames.isEmpty() && frames.get(0).cmd() == Frame.START) {
      writers.putIfAbsent(gameId, new MatchWriter(owner, gameId, 1, new MatchWriter.End(0, 0, 0)));
    }
    return write(gameId, new MatchWriter.Append(List.copyOf(frames)));
  }

  @Override
  public CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    return write(gameId, new MatchWriter.Roll(name, last, List.copyOf(first)));
  }

  private CompletableFuture<Void> write(long gameId, MatchWriter.Write write) {
    MatchWriter writer = writers.get(gameId);
    return writer == null ? failedFuture(unclaimed(gameId)) : writer.write(write);
  }

  @Override
  public CompletionStage<Void> finish(long gameId, String name) {
    MatchWriter.Owner owner = self;
    if (owner == null) {
      return failedFuture(unclaimed(gameId));
    }
    MatchWriter writer = writers.getOrDefault(gameId, MatchWriter.forgotten(owner, gameId));
    return writer.finish(name).thenRun(() -> writers.remove(gameId, writer));
  }

  @Override
  public OptionalLong claim(long gameId, String from) throws IOException {
    MatchWriter.Owner owner = requireNonNull(self, "the journal has not been joined");
    ScriptCall.Reply reply =
        new ScriptCall(CLAIM, keys.match(gameId), keys.running(JournalKeys.shardOf(gameId)))
            .with(Long.toUnsignedString(gameId), owner.node(), from, tickets.incrementAndGet())
            .run(links().reads().client());
    if (reply.size() == 0) {
      return OptionalLong.empty();
    }
    MatchWriter.End end =
        new MatchWriter.End((int) reply.number(1), reply.number(2), reply.number(3));
    MatchWriter writer = new MatchWriter(owner, gameId, reply.number(0), end);
    writers.put(gameId, writer);
    return OptionalLong.of(writer.epoch());
  }

  @Override
  public void resume(long gameId, long position) throws IOException {
    MatchWriter writer = writers.get(gameId);
    if (writer == null) {
      throw unclaimed(gameId);
    }
    if (position != writer.end().bytes()) {
      await(writer.write(links().records().cutAt(gameId, position)));
    }
  }

  @Override
  public String setAside(long gameId) throws IOException {
    String name = "damaged-" + Long.toUnsignedString(gameId);
    await(finish(gameId, name));
    return name;
  }

  @Override
  public void release(long gameId) {
    writers.remove(gameId);
  }

  @Override
  public Map<Long, String> owners() throws IOException {
    Map<Long, String> owners = new HashMap<>();
    for (ScriptCall.Reply shard :
        fromEachShard(shard -> new ScriptCall(LIST, keys.running(shard)))) {
      for (int i = 0; i < shard.size(); i += 2) {
        owners.put(shard.number(i), shard.text(i + 1));
      }
    }
    return owners;
  }

  @Override
  public Optional<String> owner(long gameId) throws IOException {
    return links().records().owner(gameId);
  }

  @Override
  public List<Long> unfinished() throws IOException {
    return List.copyOf(owners().keySet());
  }

  @Override
  public List<Part> finished(int limit) throws IOException {
    List<Part> parts = new ArrayList<>();
    for (ScriptCall.Reply shard :
        fromEachShard(
            shard -> new ScriptCall(LIST, keys.finished(shard)).with(Math.max(1, limit)))) {
      for (int i = 0; i < shard.size() && parts.size() < limit; i++) {
        String[] words = shard.text(i).split(" ", 3);
        parts.add(new Part(Long.parseUnsignedLong(words[0]), Integer.parseInt(words[1]), words[2]));
      }
    }
    return parts;
  }

  /** It begins at any shard, so that under a backlog none is always last. */
  private List<ScriptCall.Reply> fromEachShard(IntFunction<ScriptCall> question)
      throws IOException {
    int first = ThreadLocalRandom.current().nextInt(JournalKeys.SHARDS);
    List<CompletableFuture<ScriptCall.Reply>> asked =
        IntStream.range(first, first + JournalKeys.SHARDS)
            .mapToObj(
                shard -> question.apply(shard % JournalKeys.SHARDS).submit(links().pipeline()))
            .toList();
    List<ScriptCall.Reply> replies = new ArrayList<>();
    for (CompletableFuture<ScriptCall.Reply> reply : asked) {
      replies.add(await(reply));
    }
    return replies;
  }

  @Override
  public Frames read(long gameId) throws IOException {
    return links().records().latest(gameId, false);
  }

  @Override
  public Frames readLatest(long gameId) throws IOException {
    return links().records().latest(gameId, true);
  }

  @Override
  public Frames readPart(Part part) throws IOException {
    return links().records().finished(part);
  }

  @Override
  public void remove(Part part) throws IOException {
    links().records().remove(part);
  }

  /** All of a match's parts have one build, so it gives one frame for each match. */
  @Override
  public void forEachStart(Consumer<Frame> action) throws IOException {
    Set<Long> matches = new HashSet<>(owners().keySet());
    finished(Integer.MAX_VALUE).forEach(part -> matches.add(part.gameId()));
    for (long gameId : matches) {
      try (Frames record = readLatest(gameId)) {
        Optional.ofNullable(record.next()).ifPresent(action);
      } catch (NoSuchFileException | DamagedRecordException gone) {
        log.debug("A record has gone since it was listed: {}", gone.getMessage());
      }
    }
  }

  @Override
  public void close() {
    Links open = links;
    if (open != null) {
      open.pipeline().close(settings.timeout());
      open.reads().close();
    }
  }

  private Links links() {
    return requireNonNull(links, "the journal is not open");
  }

  private static IOException unclaimed(long gameId) {
    return MatchWriter.refusal(gameId, "this node has neither begun nor claimed it", false);
  }
}
