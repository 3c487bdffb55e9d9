package dev.tactus.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.PluginContext;
import dev.tactus.spi.cluster.ClusterDirectory;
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
import java.util.concurrent.CompletionException;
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
  private record Links(RedisPool reads, StreamRecords records, Conveyor conveyor) {}

  private final Settings settings;
  private final Logger log;
  private final JournalKeys keys;
  private final Map<Long, Tenure> tenures = new ConcurrentHashMap<>();
  private final AtomicLong tickets = new AtomicLong();
  private volatile @Nullable Links links;
  private volatile Tenure.@Nullable Owner self;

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
              new Conveyor(RedisPool.open(settings, log)));
    } catch (IOException failure) {
      reads.close();
      throw failure;
    }
  }

  @Override
  public void join(String node) {
    self = new Tenure.Owner(node, keys, links().conveyor());
  }

  @Override
  public ClusterDirectory directory() {
    return new RedisDirectory(links().reads().client(), settings);
  }

  @Override
  public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    Tenure.Owner owner = self;
    if (owner != null && !frames.isEmpty() && frames.get(0).cmd() == Frame.START) {
      tenures.putIfAbsent(gameId, new Tenure(owner, gameId, 1, new Tenure.End(0, 0, 0)));
    }
    return write(gameId, new Tenure.Append(List.copyOf(frames)));
  }

  @Override
  public CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    return write(gameId, new Tenure.Roll(name, last, List.copyOf(first)));
  }

  private CompletableFuture<Void> write(long gameId, Tenure.Write write) {
    Tenure tenure = tenures.get(gameId);
    return tenure == null ? failedFuture(unclaimed(gameId)) : tenure.write(write);
  }

  @Override
  public CompletionStage<Void> finish(long gameId, String name) {
    Tenure.Owner owner = self;
    if (owner == null) {
      return failedFuture(unclaimed(gameId));
    }
    Tenure tenure = tenures.getOrDefault(gameId, Tenure.forgotten(owner, gameId));
    return tenure.finish(name).thenRun(() -> tenures.remove(gameId, tenure));
  }

  @Override
  public OptionalLong claim(long gameId, String from) throws IOException {
    Tenure.Owner owner = requireNonNull(self, "the journal has not been joined");
    ScriptCall.Reply reply =
        new ScriptCall(CLAIM, keys.match(gameId), keys.running(JournalKeys.shelfOf(gameId)))
            .with(Long.toUnsignedString(gameId), owner.node(), from, tickets.incrementAndGet())
            .run(links().reads().client());
    if (reply.size() == 0) {
      return OptionalLong.empty();
    }
    Tenure.End end = new Tenure.End((int) reply.number(1), reply.number(2), reply.number(3));
    Tenure tenure = new Tenure(owner, gameId, reply.number(0), end);
    tenures.put(gameId, tenure);
    return OptionalLong.of(tenure.epoch());
  }

  @Override
  public void resume(long gameId, long position) throws IOException {
    Tenure tenure = tenures.get(gameId);
    if (tenure == null) {
      throw unclaimed(gameId);
    }
    if (position != tenure.end().bytes()) {
      await(tenure.write(links().records().cutAt(gameId, position)));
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
    tenures.remove(gameId);
  }

  @Override
  public Map<Long, String> owners() throws IOException {
    Map<Long, String> owners = new HashMap<>();
    for (ScriptCall.Reply shelf :
        fromEachShelf(shelf -> new ScriptCall(LIST, keys.running(shelf)))) {
      for (int i = 0; i < shelf.size(); i += 2) {
        owners.put(shelf.number(i), shelf.text(i + 1));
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
    for (ScriptCall.Reply shelf :
        fromEachShelf(
            shelf -> new ScriptCall(LIST, keys.finished(shelf)).with(Math.max(1, limit)))) {
      for (int i = 0; i < shelf.size() && parts.size() < limit; i++) {
        String[] words = shelf.text(i).split(" ", 3);
        parts.add(new Part(Long.parseUnsignedLong(words[0]), Integer.parseInt(words[1]), words[2]));
      }
    }
    return parts;
  }

  /** It begins at any shelf, so that under a backlog none is always last. */
  private List<ScriptCall.Reply> fromEachShelf(IntFunction<ScriptCall> question)
      throws IOException {
    int first = ThreadLocalRandom.current().nextInt(JournalKeys.SHELVES);
    List<CompletableFuture<ScriptCall.Reply>> asked =
        IntStream.range(first, first + JournalKeys.SHELVES)
            .mapToObj(
                shelf -> links().conveyor().submit(question.apply(shelf % JournalKeys.SHELVES)))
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
      open.conveyor().close();
      open.reads().close();
    }
  }

  private Links links() {
    return requireNonNull(links, "the journal is not open");
  }

  private static IOException unclaimed(long gameId) {
    return Tenure.refusal(gameId, "this node has neither begun nor claimed it", false);
  }

  /** The conveyor ends every stage, within Jedis's timeouts. */
  private static <T> T await(CompletionStage<T> stage) throws IOException {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
    }
  }
}
