package dev.tactus.core.playback;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Match;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.HeldKinds;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.PlaybackCursor;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Services;
import dev.tactus.core.value.Entropy;
import dev.tactus.spi.record.Journal;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's playbacks: it starts them, counts them and finds them. Safe on any thread. */
public final class Playbacks implements PluginListener {
  /** The room id of the record that an operator shows. */
  public static final String FEATURE = "playback";

  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final double SLOWEST = 0.1;
  private static final double FASTEST = 100;
  private static final int ID_BYTES = 12;
  private static final Pattern ID = Pattern.compile(FEATURE + "-(\\d{1,5})-\\w+");

  private final Conf conf;
  private final Services services;
  private final RoomRegistry registry;
  private final Recorders recorders;
  private final Executor blocking;
  private final Entropy entropy;
  private final Kinds kinds;
  private final PluginScope core;

  /** Each viewer has at most one playback, so that no player can use up the node's limit. */
  private final Map<Player, Playback> offered = new HashMap<>();

  /** Operators' playbacks, by id. Whoever knows the id may join. */
  private final Map<String, Playback> shown = new HashMap<>();

  private final Set<Player> awaitingOffer = new HashSet<>();
  private @Nullable Supplier<Playback> feature;
  private @Nullable Playback featured;
  private int running;

  /** {@code core} is the scope of the node's own services. */
  public Playbacks(
      Conf conf,
      Services services,
      PluginScope core,
      RoomRegistry registry,
      Recorders recorders,
      Kinds kinds,
      Executor blocking,
      Entropy entropy,
      MeterRegistry meters) {
    this.conf = conf;
    this.services = services;
    this.core = core;
    this.registry = registry;
    this.recorders = recorders;
    this.kinds = kinds;
    this.blocking = blocking;
    this.entropy = entropy;
    Gauge.builder("playbacks", this::count).register(meters);
  }

  /** Throws, with a message for people, unless a playback can run at this speed. */
  public static void requireSpeed(double speed) {
    if (!(speed >= SLOWEST && speed <= FASTEST)) {
      throw new IllegalArgumentException("speed must be from 0.1 to 100, not " + speed);
    }
  }

  /** Whether this has the form of a playback's id, which no match's has. */
  public static boolean isOne(@Nullable String id) {
    return id != null && id.startsWith(FEATURE);
  }

  /** Lets anyone join {@link #FEATURE}. It starts over whenever nobody is watching. */
  public synchronized void feature(PlaybackSource source, double speed) {
    feature = () -> launch(FEATURE, source, speed);
  }

  /** Prepares a playback that anyone who knows its id may join. */
  public synchronized String show(PlaybackSource source) {
    requireSpace(0);
    Playback playback = launch(newId(), source, 1);
    shown.put(playback.id, playback);
    return playback.id;
  }

  private String newId() {
    return FEATURE + "-" + conf.server().id() + "-" + entropy.hex(ID_BYTES);
  }

  /** The server id of the node that a playback's id names. */
  public static OptionalInt nodeOf(String id) {
    Matcher parts = ID.matcher(id);
    return parts.matches() ? OptionalInt.of(Integer.parseInt(parts.group(1))) : OptionalInt.empty();
  }

  /**
   * Prepares a finished match for one viewer, and returns the id to join.
   *
   * @param admission fails unless the match's kind admits the viewer as a spectator
   */
  public CompletionStage<String> offer(
      long gameId, PlaybackOffer offer, Function<Opening, CompletionStage<?>> admission) {
    Journal journal = recorders.files().orElseThrow(Playbacks::noRecord);
    offer.requireOwnView();
    if (registry.find(Long.toUnsignedString(gameId)).isPresent()) {
      throw notFinished();
    }
    HeldKinds held = new HeldKinds(kinds);
    Function<@Nullable Player, CompletionStage<PlaybackSource>> openAs =
        viewpoint ->
            BlockingPool.submit(
                blocking,
                core.classLoader(),
                () -> openFinished(journal, gameId, held, offer, viewpoint));
    Player viewer = offer.viewer();
    reserve(viewer);
    return openAs
        .apply(offer.as())
        .thenCompose(
            source ->
                offer.as() != null
                    ? completedFuture(source)
                    : admitSpectator(source, offer, admission)
                        .exceptionallyCompose(
                            failure ->
                                isRefusal(failure) && source.hasSeated(viewer)
                                    ? openAs.apply(viewer)
                                    : failedFuture(failure)))
        .thenApply(source -> open(viewer, source))
        .whenComplete(
            (id, failure) -> {
              held.close();
              unreserve(viewer);
            });
  }

  private static CompletionStage<PlaybackSource> admitSpectator(
      PlaybackSource source, PlaybackOffer offer, Function<Opening, CompletionStage<?>> admission) {
    return completedFuture(source.outline().closing().getOpening())
        .thenCompose(
            match -> {
              offer.requireOpenToSpectator(match, source.kind());
              return admission.apply(match).thenApply(seat -> source);
            });
  }

  private static boolean isRefusal(Throwable failure) {
    return Failures.unwrap(failure) instanceof TactusException refusal && refusal.code() < 500;
  }

  private static PlaybackSource openFinished(
      Journal journal, long gameId, Kinds kinds, PlaybackOffer offer, @Nullable Player viewpoint) {
    Kinds ownKinds =
        match -> {
          offer.requireOwnKind(match);
          return kinds.kindOf(match);
        };
    try {
      PlaybackSource source = PlaybackSource.of(() -> journal.read(gameId), ownKinds, viewpoint);
      try (PlaybackCursor cursor = new PlaybackCursor(source)) {
        if (!cursor.hasEnded()) {
          throw notFinished();
        }
      }
      return source;
    } catch (NoSuchFileException missing) {
      throw noRecord();
    } catch (IOException | Divergence unplayable) {
      LOG.warn(
          "Room {} can't be played back: {}",
          Long.toUnsignedString(gameId),
          unplayable.getMessage());
      throw new TactusException(500, "playback_failed", "That match can't be played back.");
    }
  }

  private synchronized void reserve(Player viewer) {
    if (awaitingOffer.contains(viewer)) {
      throw new TactusException(409, "playback_pending", "Another playback is being readied.");
    }
    requireSpace(offered.containsKey(viewer) ? 1 : 0);
    awaitingOffer.add(viewer);
  }

  private synchronized void requireSpace(int replaced) {
    if (running + awaitingOffer.size() - replaced >= conf.limits().playbacks()) {
      throw new TactusException(503, "overloaded", "The server has no space for another playback.");
    }
  }

  private synchronized void unreserve(Player viewer) {
    awaitingOffer.remove(viewer);
  }

  private synchronized String open(Player viewer, PlaybackSource source) {
    Playback playback = launch(newId(), source, 1);
    Playback earlier = offered.put(viewer, playback);
    if (earlier != null) {
      earlier.close("replaced");
    }
    return playback.id;
  }

  private synchronized Playback launch(String id, PlaybackSource source, double speed) {
    registry.requireNotStopping();
    Playback playback =
        services.launch(
            core,
            id,
            cell -> new Playback(id, source, speed, this, registry, blocking, cell),
            Playback::start);
    running++;
    CompletionStage<Void> unused = playback.ended.thenRun(this::onEnded);
    return playback;
  }

  private synchronized void onEnded() {
    running--;
  }

  private synchronized int count() {
    return running;
  }

  /** The playback that this player asks to join. Another player's is treated as missing. */
  public synchronized Playback toJoin(String id, Player player) {
    if (id.equals(FEATURE) && featured == null && feature != null) {
      featured = feature.get();
    }
    return find(id, player);
  }

  public synchronized Playback find(String id, Player player) {
    Playback found = id.equals(FEATURE) ? featured : shown.getOrDefault(id, offered.get(player));
    if (found == null || !found.id.equals(id)) {
      throw Match.noRoom();
    }
    return found;
  }

  @Override
  public synchronized int usersOf(Generation build) {
    return (int)
        Stream.concat(offered.values().stream(), shown.values().stream())
            .filter(playback -> playback.source.kind().plugin().equals(build))
            .count();
  }

  public synchronized boolean has(String id) {
    return (id.equals(FEATURE) && feature != null)
        || shown.containsKey(id)
        || offered.values().stream().anyMatch(playback -> playback.id.equals(id));
  }

  synchronized void forget(Playback playback) {
    offered.values().remove(playback);
    shown.remove(playback.id);
    if (playback.equals(featured)) {
      featured = null;
    }
  }

  public static TactusException noRecord() {
    return new TactusException(404, "no_record", "There is no record of that match.");
  }

  public static TactusException notFinished() {
    return new TactusException(409, "not_finished", "That match has not been played to its end.");
  }
}
