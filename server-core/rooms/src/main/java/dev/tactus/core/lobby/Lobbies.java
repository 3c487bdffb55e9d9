package dev.tactus.core.lobby;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.build.DeclaredKinds;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.plugin.ServiceContexts;
import dev.tactus.core.plugin.ServiceLauncher;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Registrations;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.Stores;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The node's lobbies: one for each kind, and one for each older build that still has rooms. Safe on
 * any thread.
 */
public final class Lobbies implements PluginListener {
  private final boolean isGameNode;
  private final DeclaredKinds kinds;
  private final ServiceLauncher launcher;
  private final ServiceContexts contexts;
  private final Services services;
  private final Stores stores;
  private final RoomOpener opener;
  private final VacancyListener vacancies;
  private final Registrations<String, Lobby> byName = new Registrations<>();
  private final Map<Kind, Lobby> byKind = Collections.synchronizedMap(new IdentityHashMap<>());

  public Lobbies(
      DeclaredKinds kinds,
      Services services,
      ServiceLauncher launcher,
      ServiceContexts contexts,
      RoomOpener opener,
      VacancyListener vacancies) {
    this.isGameNode = opener.conf().does(Conf.Role.GAME);
    this.kinds = kinds;
    this.services = services;
    this.stores = contexts.stores();
    this.launcher = launcher;
    this.contexts = contexts;
    this.opener = opener;
    this.vacancies = vacancies;
  }

  @Override
  public CompletionStage<?> onStarting(Generation plugin) {
    return Stages.inTurn(
        isGameNode ? kinds.of(plugin) : List.<Kind>of(),
        kind ->
            launcher.start(
                plugin,
                "lobby:" + kind.name(),
                (cell, context) -> {
                  Lobby lobby =
                      new Lobby(
                          new AdmissionCheck(kind, cell, context, stores), opener, this, vacancies);
                  ServiceCell holder = byName.add(kind.name(), cell, lobby);
                  if (holder != null) {
                    throw cell.conflict("the kind '" + kind.name() + "'", holder);
                  }
                  cell.advertise(Capability.KIND, kind.name());
                  cell.own(() -> byKind.remove(kind));
                  byKind.put(kind, lobby);
                  return lobby;
                }));
  }

  /** Moves to the new build the rooms that it wants. */
  @Override
  public void onServing(Generation plugin) {
    for (LiveRoom room : opener.registry().all()) {
      successorOf(room.kind())
          .filter(lobby -> lobby.kind().plugin().equals(plugin))
          .ifPresent(room::switchTo);
    }
  }

  @Override
  public int usersOf(Generation plugin) {
    return opener.registry().countOn(plugin);
  }

  /** The lobby of the current build, if that is another and wants this kind's rooms. */
  public Optional<Lobby> successorOf(Kind old) {
    return find(old.name())
        .filter(
            lobby ->
                !lobby.equals(byKind.get(old))
                    && lobby.kind().rules().followsReloads()
                    && lobby.kind().plugin().id().equals(old.plugin().id()));
  }

  /** The lobby of this very build. One that is no longer current is found by no new player. */
  public Lobby of(Kind kind) {
    return byKind.computeIfAbsent(
        kind,
        old ->
            services.launch(
                old.plugin(),
                "lobby:" + old.name(),
                cell ->
                    new Lobby(
                        new AdmissionCheck(old, cell, contexts.of(cell), stores),
                        opener,
                        this,
                        VacancyListener.NONE),
                lobby -> lobby.cell.own(() -> byKind.remove(old))));
  }

  /**
   * The lobby that lists a recovered match. One of an older format runs on classes of its own, but
   * its players should find it as long as its build is the current one.
   */
  public Lobby listing(Kind kind) {
    return find(kind.name())
        .filter(
            current ->
                current.kind().build().equals(kind.build()) && !kind.rules().followsReloads())
        .orElseGet(() -> of(kind));
  }

  Optional<Lobby> existing(Kind kind) {
    return Optional.ofNullable(byKind.get(kind));
  }

  /** The lobbies of the current builds, by name. */
  public List<Lobby> current() {
    return new TreeMap<>(byName.all()).values().stream().filter(Lobby::isCurrent).toList();
  }

  private Optional<Lobby> find(String kind) {
    return Optional.ofNullable(byName.get(kind)).filter(Lobby::isCurrent);
  }

  /**
   * The lobby for a player's "join or create": that of a seat which they have on these terms, even
   * in an older build, or else the current one. It fails with a 503 while such a seat's match isn't
   * running.
   */
  public CompletionStage<Lobby> forJoiner(@Nullable String kind, Player player, RawData options) {
    CompletionStage<Optional<Lobby>> found = completedFuture(Optional.empty());
    for (Lobby old : olderLobbiesOf(player, requireNamed(kind))) {
      found =
          found.thenCompose(
              earlier ->
                  earlier.isPresent()
                      ? completedFuture(earlier)
                      : old.holds(player, options)
                          // The old build may not understand the options that the new one has.
                          .exceptionally(misfit -> false)
                          .thenApply(holds -> Optional.of(old).filter(same -> holds)));
    }
    return found.thenCompose(
        holder ->
            holder.isPresent()
                ? completedFuture(holder.get())
                : unlessWaiting(require(kind), player, options));
  }

  private CompletionStage<Lobby> unlessWaiting(Lobby lobby, Player player, RawData options) {
    List<CompletionStage<Boolean>> checks =
        opener.registry().placesOf(player).stream()
            .filter(place -> place.isSeat() && !(place.room() instanceof LiveRoom))
            .map(place -> place.room().id())
            .filter(room -> !isOverdue(room))
            .map(room -> mayMatch(room, lobby, options))
            .toList();
    return Stages.gather(checks)
        .thenApply(
            matches -> {
              if (matches.contains(true)) {
                throw Failures.paused();
              }
              return lobby;
            });
  }

  public boolean isOverdue(String room) {
    return opener.launcher().suspensions().isOverdue(room);
  }

  /**
   * Whether a match that isn't running is a public one on these terms. It may be, if its record
   * can't be read.
   */
  public CompletionStage<Boolean> mayMatch(String room, Lobby lobby, RawData options) {
    return BlockingPool.submit(
            opener.launcher().finalizer().blocking(),
            Lobbies.class.getClassLoader(),
            () -> openingOf(room))
        .thenCompose(opening -> lobby.matches(opening, options))
        .exceptionally(unknown -> true);
  }

  private Opening openingOf(String room) throws IOException {
    Journal journal = opener.launcher().recorders().journal().orElseThrow();
    try (MatchRecord record = new MatchRecord(journal.read(Long.parseUnsignedLong(room)))) {
      return record.opening();
    }
  }

  private List<Lobby> olderLobbiesOf(Player player, String kind) {
    return opener.registry().placesOf(player).stream()
        .flatMap(
            place ->
                place.room() instanceof LiveRoom room
                    ? Stream.of((Lobby) room.lobby())
                    : Stream.empty())
        .filter(lobby -> lobby.kind().name().equals(kind) && !lobby.isCurrent())
        .distinct()
        .toList();
  }

  public Lobby require(@Nullable String kind) {
    String name = requireNamed(kind);
    return find(name).orElseThrow(() -> noKind(name));
  }

  public static String requireNamed(@Nullable String kind) {
    if (kind == null) {
      throw new TactusException(400, "bad_data", "data.kind is missing.");
    }
    return kind;
  }

  public static TactusException noKind(String kind) {
    return new TactusException(404, "no_kind", "There is no kind of room '" + kind + "'.");
  }
}
