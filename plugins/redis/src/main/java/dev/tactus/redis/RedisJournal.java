package dev.tactus.redis;

import static dev.tactus.redis.Failures.await;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.PluginContext;
import dev.tactus.spi.cluster.ClusterDirectory;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.slf4j.Logger;
import redis.clients.jedis.UnifiedJedis;

/** The journal of a cluster, on Redis Streams. */
@Extension
public final class RedisJournal implements SharedJournal {
  private static final Script LIST = Script.load("journal/list.lua");

  /** What exists once the journal is open. */
  private record Open(
      JournalConnections connections,
      StreamRecords records,
      MatchWriters writers,
      EndedMatches ended,
      OwnerTable table) {}

  private final Settings settings;
  private final Path folder;
  private final Supplier<LossGuard> guard;
  private final Logger log;
  private final JournalKeys keys;
  private volatile @Nullable Open open;

  /** Reads the settings, and opens no connection. */
  public RedisJournal(PluginContext plugin) {
    this(
        plugin.config(Settings.class),
        plugin.dataDir(),
        () -> plugin.platform().extensions(RedisStore.class).get(0).guard(),
        plugin.log());
  }

  /** {@code guard} gives the store's, once the plugins have loaded. */
  RedisJournal(Settings settings, Path folder, Supplier<LossGuard> guard, Logger log) {
    this.folder = folder;
    this.guard = guard;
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
    JournalConnections connections = JournalConnections.open(guard.get(), settings, log);
    MatchWriters writers = new MatchWriters(keys, connections.shards);
    OwnerTable table =
        new RedisOwnerTable(
            keys, connections.shards, writers, connections.leases, connections.presence);
    UnifiedJedis client = connections.reads.client();
    EndedMatches ended = null;
    try {
      new Migration(connections.reads, settings, table, log).runIfNeeded();
      ended = new EndedMatches(settings.file(folder, "ended"), client, keys, log);
      ended.check();
    } catch (IOException | RuntimeException failure) {
      Optional.ofNullable(ended).ifPresent(EndedMatches::close);
      connections.close();
      throw failure;
    }
    guard.get().whenRedisMayHaveChanged(ended::checkSoon);
    open = new Open(connections, new StreamRecords(client, keys), writers, ended, table);
  }

  @Override
  public void join(String node) {
    opened().writers().join(node);
  }

  @Override
  public OwnerTable ownerTable() {
    return opened().table();
  }

  @Override
  public ClusterDirectory directory() {
    return new RedisDirectory(opened().connections().reads.client(), settings);
  }

  @Override
  public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    return opened().writers().append(gameId, frames).exceptionallyCompose(this::unlessStoreIsLost);
  }

  @Override
  public CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    return opened()
        .writers()
        .write(gameId, new MatchWriter.Roll(name, last, List.copyOf(first)))
        .exceptionallyCompose(this::unlessStoreIsLost);
  }

  /**
   * A refusal ends the room for good. If Redis has lost the store too, the operator may yet put all
   * the data back, so the write then only fails.
   */
  private CompletionStage<Void> unlessStoreIsLost(Throwable failure) {
    if (!(unwrap(failure) instanceof NotOwnerException refusal && refusal.isLoss())) {
      return failedFuture(failure);
    }
    return guard
        .get()
        .checkAll()
        .handle(
            (intact, unchecked) -> {
              throw new CompletionException(
                  unwrap(unchecked) instanceof RequestFailure away
                      ? away.toIoException()
                      : refusal);
            });
  }

  private static @Nullable Throwable unwrap(@Nullable Throwable failure) {
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }

  @Override
  public CompletionStage<Void> finish(long gameId, String name) {
    return opened().writers().finish(gameId, name).thenRun(() -> opened().ended().add(gameId));
  }

  @Override
  public void resume(long gameId, long position) throws IOException {
    MatchWriter writer = opened().writers().require(gameId);
    int part = writer.end().part();
    await(writer.settle());
    if (writer.end().part() != part) {
      throw new IOException("Room " + Long.toUnsignedString(gameId) + " has rolled; read it again");
    }
    if (position != writer.end().bytes()) {
      await(writer.write(opened().records().cutAt(gameId, position)));
    }
  }

  @Override
  public String setAside(long gameId) throws IOException {
    String name = MatchWriter.damagedName(gameId);
    await(finish(gameId, name));
    return name;
  }

  @Override
  public void release(long gameId) {
    opened().writers().release(gameId);
  }

  @Override
  public List<Long> unfinished() throws IOException {
    return listAllShards(shard -> new ScriptCall(LIST, keys.running(shard))).stream()
        .map(Long::parseUnsignedLong)
        .toList();
  }

  @Override
  public List<Part> finished(int limit) throws IOException {
    int most = Math.max(0, limit);
    return listAllShards(
            shard -> new ScriptCall(LIST, keys.finished(shard)).with(Math.max(1, most)))
        .stream()
        .limit(most)
        .map(entry -> entry.split(" ", 3))
        .map(
            words ->
                new Part(Long.parseUnsignedLong(words[0]), Integer.parseInt(words[1]), words[2]))
        .toList();
  }

  /** It begins at a random shard, so that a caller who takes only a few starves none of them. */
  private List<String> listAllShards(IntFunction<ScriptCall> listing) throws IOException {
    int first = ThreadLocalRandom.current().nextInt(JournalKeys.SHARDS);
    List<CompletableFuture<ScriptCall.Reply>> replies =
        IntStream.range(first, first + JournalKeys.SHARDS)
            .mapToObj(shard -> listing.apply(shard % JournalKeys.SHARDS))
            .map(call -> call.submit(opened().connections().shards))
            .toList();
    List<String> entries = new ArrayList<>();
    for (CompletableFuture<ScriptCall.Reply> reply : replies) {
      entries.addAll(await(reply).texts());
    }
    return entries;
  }

  @Override
  public Frames read(long gameId) throws IOException {
    return opened().records().latest(gameId, false);
  }

  @Override
  public Frames readLatest(long gameId) throws IOException {
    return opened().records().latest(gameId, true);
  }

  @Override
  public Frames readPart(Part part) throws IOException {
    return opened().records().finished(part);
  }

  @Override
  public void remove(Part part) throws IOException {
    if (await(opened().records().remove(part, opened().connections().shards))) {
      opened().ended().add(part.gameId()); // The node that finished it may die with Redis.
    }
  }

  /** All of a match's parts have one build, so it gives one frame for each match. */
  @Override
  public void forEachStart(Consumer<Frame> action) throws IOException {
    Set<Long> matches = new HashSet<>(unfinished());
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
    Open current = open;
    if (current != null) {
      current.connections().close();
      current.ended().close();
    }
  }

  private Open opened() {
    return requireNonNull(open, "the journal is not open");
  }
}
