package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Leaderboard;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.slf4j.Logger;

/** The store, whenever this plugin is on. */
@Extension
public final class RedisStore implements FencedStore {
  /** An attempt's key lasts this many timeouts, which is longer than the pipeline resends it. */
  private static final int ATTEMPT_TIMEOUTS = 10;

  /** Closing waits this many timeouts for the operations that are still queued. */
  private static final int CLOSING_TIMEOUTS = 10;

  private static final Comparator<String> BY_UTF8 =
      Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

  private final Settings settings;
  private final Path folder;
  private final LossGuard guard;
  private final Logger log;
  private final Consumer<Pipeline> meter;
  private final String caller = UUID.randomUUID().toString();
  private final AtomicLong attempts = new AtomicLong();
  private volatile StoreWriter writer = StoreWriter.NONE;
  private volatile @Nullable LossMonitor monitor;
  private volatile @Nullable Pipeline pipeline;
  private volatile @Nullable Buckets buckets;

  /** Reads the settings, and connects to nothing. */
  public RedisStore(PluginContext plugin) {
    this(
        plugin.config(Settings.class),
        plugin.dataDir(),
        plugin.log(),
        pipeline -> plugin.metrics().gauge("store_waiting", pipeline::waiting));
  }

  RedisStore(Settings settings, Path folder, Logger log, Consumer<Pipeline> meter) {
    this.folder = folder;
    this.guard = new LossGuard(settings, log);
    this.settings = settings;
    this.log = log;
    this.meter = meter;
  }

  @Override
  public int priority() {
    return 10;
  }

  @Override
  public void open(Executor blocking, InstantSource clock) throws IOException {
    RedisPool pool = RedisPool.open(settings, log);
    Pipeline opened = new Pipeline("store", pool, guard, settings, log);
    pipeline = opened;
    try {
      BootWait.retryCheck(settings, log, () -> Requirements.check(pool, log));
      startMonitor();
    } catch (IOException | RuntimeException failure) {
      close();
      throw failure;
    }
    meter.accept(opened);
    buckets = new Buckets(settings, opened, guard, clock);
  }

  private void startMonitor() throws IOException {
    KnownVersions versions = new KnownVersions(settings.file(folder, "versions"));
    Pipeline checks = new Pipeline("monitor", new LazyPrimaries(settings, log), settings, log);
    LossMonitor made = new LossMonitor(settings, checks, guard, versions, log);
    monitor = made;
    made.start();
  }

  /** The journal stops with the store. */
  LossGuard guard() {
    return guard;
  }

  /**
   * Running nodes hold rooms and services that are newer than the store. So they are barred first,
   * which makes them drop those and join afresh.
   */
  @Override
  public void acceptLoss() throws IOException {
    Pipeline accepting = new Pipeline("store", RedisPool.open(settings, log), settings, log);
    try {
      Failures.await(new Leases(settings, accepting).barAll());
      LossMonitor.acceptLoss(settings, accepting);
    } finally {
      accepting.close(settings.timeout());
    }
  }

  @Override
  public void writeAs(String node, long term) {
    writer = StoreWriter.of(node, term);
  }

  /** It has no writer, so a node that is itself barred can still bar its own old terms. */
  @Override
  public CompletionStage<Void> bar(String node, long term) {
    return buckets().writeAll(StoreWriter.NONE, "bar", node, StoreWriter.of(node, term).term());
  }

  @Override
  public CompletionStage<Optional<Entry>> read(GroupId group, String key) {
    return buckets()
        .read(Buckets.of(group), "read", Buckets.name(group), key)
        .thenApply(found -> found.rest(Fields::entry).stream().findFirst());
  }

  @Override
  public CompletionStage<Commit> write(
      GroupId group, List<Change> changes, @Nullable String idempotencyKey) {
    long now = buckets().now();
    List<Object> arguments = new ArrayList<>();
    for (Change change : changes) {
      long lifetime = Math.min(change.lifetimeMillis(), Row.NEVER - now);
      arguments.addAll(
          List.of(
              change.kind(),
              change.key(),
              change.operand(),
              change.ifRevision(),
              lifetime > 0 ? now + lifetime : ""));
    }
    return once("write", group, idempotencyKey, arguments)
        .thenApply(
            result ->
                isApplied(result) ? new Commit(true, result.rest(Fields::entry)) : Commit.REFUSED);
  }

  @Override
  public CompletionStage<List<String>> keys(GroupId group, String after, int limit) {
    return buckets()
        .read(Buckets.of(group), "keys", Buckets.name(group), after, limit)
        .thenApply(found -> found.rest(Fields::text));
  }

  @Override
  public CompletionStage<List<String>> groups(
      String namespace, GroupId.Scope scope, String after, int limit) {
    // Names spread evenly, so each bucket is first asked for a little more than its share of the
    // page. If one may have more, all are asked again, for a whole page.
    return groups(
        Buckets.space(namespace, scope),
        after,
        limit,
        Math.min(limit, 32 + 2 * limit / Buckets.COUNT));
  }

  private CompletionStage<List<String>> groups(String space, String after, int limit, int share) {
    return buckets()
        .readAll("groups", space, after, share)
        .thenCompose(
            replies -> {
              List<List<String>> parts =
                  replies.stream().map(reply -> reply.rest(Fields::text)).toList();
              List<String> page =
                  parts.stream().flatMap(List::stream).sorted(BY_UTF8).limit(limit).toList();
              boolean cutShort =
                  share < limit
                      && parts.stream()
                          .anyMatch(
                              part -> part.size() == share && page.contains(part.get(share - 1)));
              return cutShort
                  ? groups(space, after, limit, limit)
                  : CompletableFuture.completedStage(page);
            });
  }

  @Override
  public CompletionStage<Long> submitScore(GroupId board, Player player, long score) {
    return once("submit", board, null, List.of(player.id(), score)).thenApply(RedisStore::score);
  }

  @Override
  public CompletionStage<Long> addScore(
      GroupId board, Player player, long points, @Nullable String idempotencyKey) {
    return once("add", board, idempotencyKey, List.of(player.id(), points))
        .thenApply(RedisStore::score);
  }

  @Override
  public CompletionStage<List<Leaderboard.Standing>> top(GroupId board, int count) {
    return buckets()
        .read(Buckets.of(board), "top", Buckets.name(board), count)
        .thenApply(RedisStore::standings);
  }

  @Override
  public CompletionStage<List<Leaderboard.Standing>> around(
      GroupId board, Player player, int reach) {
    return buckets()
        .read(Buckets.of(board), "around", Buckets.name(board), player.id(), reach)
        .thenApply(RedisStore::standings);
  }

  @Override
  public CompletionStage<Map<String, PlayerData>> export(Player player) {
    return buckets().readAll("export", player.id()).thenApply(RedisStore::playerData);
  }

  @Override
  public CompletionStage<Void> erase(Player player) {
    return buckets().writeAll(writer, "erase", nextAttempt(), attemptMillis(), player.id());
  }

  @Override
  public void dump(Consumer<Row> sink) throws IOException {
    new StoreTransfer(buckets(), writer).dump(sink);
  }

  @Override
  public CompletionStage<Void> restore(List<Row> rows) {
    return new StoreTransfer(buckets(), writer).restore(rows);
  }

  @Override
  public void close() {
    Pipeline open = pipeline;
    if (open != null) {
      open.close(settings.timeout().multipliedBy(CLOSING_TIMEOUTS));
    }
    Optional.ofNullable(monitor).ifPresent(LossMonitor::close);
  }

  private Buckets buckets() {
    return requireNonNull(buckets, "the store was never opened");
  }

  private CompletionStage<Fields> once(
      String operation, GroupId group, @Nullable String key, List<Object> rest) {
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                nextAttempt(),
                attemptMillis(),
                Buckets.name(group),
                key == null ? "" : key,
                buckets().now() + KEY_LIFETIME.toMillis()));
    arguments.addAll(rest);
    return buckets().write(writer, Buckets.of(group), operation, arguments);
  }

  private String nextAttempt() {
    return caller + ":" + attempts.incrementAndGet();
  }

  private long attemptMillis() {
    return settings.timeout().toMillis() * ATTEMPT_TIMEOUTS;
  }

  /** Throws a 409 if the script found a conflict. */
  private static boolean isApplied(Fields result) {
    return switch (result.text()) {
      case "ok" -> true;
      case "refused" -> false;
      case "not_a_number" ->
          throw new TactusException(
              409, "not_a_number", "The value of '" + result.text() + "' is no whole number.");
      case "overflow" ->
          throw new TactusException(
              409, "overflow", "The value of '" + result.text() + "' would not fit 64 bits.");
      default -> throw new TactusException(409, "overflow", "A score stays within 2^53 of zero.");
    };
  }

  private static long score(Fields result) {
    isApplied(result);
    return result.number();
  }

  private static List<Leaderboard.Standing> standings(Fields found) {
    return found.rest(
        row -> new Leaderboard.Standing(row.number(), new Player(row.text()), row.number()));
  }

  private static Map<String, PlayerData> playerData(List<Fields> replies) {
    Map<String, PlayerData> data = new TreeMap<>();
    for (Fields reply : replies) {
      while (reply.hasMore()) {
        GroupId group = Buckets.group(reply.text());
        String key = reply.text();
        PlayerData part =
            data.computeIfAbsent(
                group.namespace(), name -> new PlayerData(new TreeMap<>(), new TreeMap<>()));
        if (group.scope() == GroupId.Scope.LEADERBOARD) {
          part.scores().put(group.name(), reply.number());
        } else {
          part.keys().put(key, reply.text());
        }
      }
    }
    return data;
  }
}
