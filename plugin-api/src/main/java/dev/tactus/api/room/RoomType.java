package dev.tactus.api.room;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.Internal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A kind of room. Each method that sets something changes this object, and returns it. */
public final class RoomType {
  /** The duration for a seat, a reservation or an empty room that never expires. */
  public static final Duration FOREVER = Duration.ofDays(100 * 365);

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,63}");

  private final String name;
  private final Factory<?> factory;
  private final Map<String, Asset> assets = new TreeMap<>();
  private Entrance<?> entrance =
      new Entrance<>(Void.class, (context, anyone) -> completedStage(null));
  private @Nullable Matcher<?> matcher;
  private int maxPlayers = 16;
  private int maxSpectators;
  private int tickHertz;
  private int syncEvery = 1;
  private boolean isPrivate;
  private boolean serverOnly;
  private boolean recorded = true;
  private boolean followsReloads;
  private @Nullable Duration keepSeat;
  private Duration keepReservation = Duration.ofSeconds(30);
  private Duration keepEmpty = Duration.ofSeconds(5);
  private @Nullable String reportTo;

  private RoomType(String name, Factory<?> factory) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a kind's name is up to 64 letters, digits, '_', '.' and '-', not '" + name + "'");
    }
    this.name = name;
    this.factory = factory;
  }

  /** A kind whose rooms read no options. Its name is unique on the node. */
  public static RoomType of(String name, Function<RoomContext, Room> factory) {
    return of(name, Void.class, (room, none) -> factory.apply(room));
  }

  /** A kind whose rooms are made with options. */
  public static <O> RoomType of(
      String name, Class<O> optionsType, BiFunction<RoomContext, O, Room> factory) {
    return new RoomType(name, new Factory<>(optionsType, factory));
  }

  /** How many seats a room has, up to 10,000. Default: 16. */
  public RoomType maxPlayers(int count) {
    maxPlayers = within("maxPlayers", count, 1, 10_000);
    return this;
  }

  /** How many may watch a room, up to 100,000. Default: none. */
  public RoomType maxSpectators(int count) {
    maxSpectators = within("maxSpectators", count, 0, 100_000);
    return this;
  }

  /** Steps a second, up to 1,000. With 0, the default, each input or timer is a step. */
  public RoomType tickHertz(int hertz) {
    tickHertz = within("tickHertz", hertz, 0, 1000);
    return this;
  }

  /** In a room that ticks, captures the state only every so many ticks. Default: each. */
  public RoomType syncEvery(int ticks) {
    syncEvery = within("syncEvery", ticks, 1, 1000);
    return this;
  }

  /** Keeps all its rooms off the list; each admits only reservations and its code. */
  public RoomType privateRooms() {
    isPrivate = true;
    return this;
  }

  /** Lets only services make its rooms. */
  public RoomType serverOnly() {
    serverOnly = true;
    return this;
  }

  /** Keeps no record of its matches, so they end when the node stops or dies. */
  public RoomType unrecorded() {
    recorded = false;
    return this;
  }

  /**
   * Has the kind's running rooms go on in this build, each from its next {@linkplain
   * RoomContext#snapshots snapshot}, as a world that never ends must. Otherwise a room keeps the
   * build that it began on; so does one whose tick rate would change, or whose snapshot this build
   * can't restore.
   */
  public RoomType followsReloads() {
    followsReloads = true;
    return this;
  }

  /** How long a dropped player's seat is kept. Default: the conf's {@code resume_window}. */
  public RoomType keepSeat(Duration time) {
    keepSeat = time;
    return this;
  }

  /** How long a reservation waits for its player. Default: 30 s. */
  public RoomType keepReservation(Duration time) {
    keepReservation = time;
    return this;
  }

  /** How long a room with no seat taken or reserved stays open. Default: 5 s. */
  public RoomType keepEmpty(Duration time) {
    keepEmpty = time;
    return this;
  }

  /** Admits everyone whose {@code join} fits this type, and makes that their seat's data. */
  public <J> RoomType joinData(Class<J> joinType) {
    return admission(joinType, (context, applicant) -> completedStage(applicant.join()));
  }

  /** Decides who gets in, and with what seat data. */
  public <J> RoomType admission(Class<J> joinType, Admission<J> admission) {
    entrance = new Entrance<>(joinType, admission);
    return this;
  }

  /** Has "join or create" compare only this part of the options, instead of all. */
  public <O> RoomType matchBy(Class<O> optionsType, Function<O, ?> part) {
    matcher = new Matcher<>(optionsType, part);
    return this;
  }

  /** Names a service that is told of every close, at least once: see {@link RoomClosed}. */
  public RoomType reportTo(String service) {
    reportTo = service;
    return this;
  }

  /**
   * Gives rooms a file of up to 64 MiB, such as a map. The plugin is reloaded when the file
   * changes, and a match keeps the version that it began with. A {@code .json} file must be valid
   * JSON, or the build doesn't start.
   */
  public RoomType asset(String assetName, Path file) {
    assets.put(assetName, new Asset(() -> Files.newInputStream(file), file, null));
    return this;
  }

  /**
   * As {@link #asset(String, Path)}, for JSON that rooms {@linkplain RoomContext#asset(String,
   * Class) read} as this type. The build doesn't start if the file doesn't fit the type, repeats a
   * key, or has a field that the type lacks. To refuse a value, throw {@link
   * IllegalArgumentException} from a record's constructor.
   */
  public RoomType asset(String assetName, Path file, Class<?> type) {
    assets.put(assetName, new Asset(() -> Files.newInputStream(file), file, type));
    return this;
  }

  /** As {@link #asset(String, Path)}, for an asset that doesn't come from a file. */
  public RoomType asset(String assetName, byte[] content) {
    byte[] copy = content.clone();
    assets.put(assetName, new Asset(() -> new ByteArrayInputStream(copy), null, null));
    return this;
  }

  /** What has been set so far. */
  @Internal
  public Definition definition() {
    return new Definition(
        name,
        factory,
        entrance,
        matcher,
        maxPlayers,
        maxSpectators,
        tickHertz,
        syncEvery,
        isPrivate,
        serverOnly,
        recorded,
        followsReloads,
        keepSeat,
        keepReservation,
        keepEmpty,
        reportTo,
        Map.copyOf(assets));
  }

  private static int within(String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          what + " must be from " + least + " to " + most + ", not " + value);
    }
    return value;
  }

  /** A kind's settings. */
  @Internal
  public record Definition(
      String name,
      Factory<?> factory,
      Entrance<?> entrance,
      @Nullable Matcher<?> matcher,
      int maxPlayers,
      int maxSpectators,
      int tickHertz,
      int syncEvery,
      boolean isPrivate,
      boolean serverOnly,
      boolean recorded,
      boolean followsReloads,
      @Nullable Duration keepSeat,
      Duration keepReservation,
      Duration keepEmpty,
      @Nullable String reportTo,
      Map<String, Asset> assets) {}

  /** See {@link #asset}. */
  @Internal
  public record Asset(Content content, @Nullable Path file, @Nullable Class<?> type) {}

  /** An asset's bytes. */
  @Internal
  public interface Content {
    /** Opens it as it is now. */
    InputStream open() throws IOException;
  }

  /** See {@link #of}. */
  @Internal
  public record Factory<O>(Class<O> optionsType, BiFunction<RoomContext, O, Room> create) {}

  /** See {@link #admission}. */
  @Internal
  public record Entrance<J>(Class<J> joinType, Admission<J> admission) {}

  /** See {@link #matchBy}. */
  @Internal
  public record Matcher<O>(Class<O> optionsType, Function<O, ?> part) {}
}
