package dev.tactus.core.lobby;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.core.room.RoomLauncher;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Entropy;
import java.time.ZoneId;
import java.util.Locale;

/** Makes new matches, within the node's limits. Safe on any thread. */
public record RoomOpener(
    Conf conf,
    Scheduler clock,
    GameIds ids,
    Entropy entropy,
    RoomRegistry registry,
    RoomKeys keys,
    RoomLauncher launcher) {
  /** All that a new room is made from. Throws if the node makes no rooms now. */
  Opening openingOf(Kind kind, ByteString options, String key, boolean isPrivate) {
    registry.requireNotStopping();
    if (registry.isDraining()) {
      throw new TactusException(503, "draining", "The server is making no new rooms for now.");
    }
    if (registry.all().size() >= conf.limits().rooms()) {
      throw new TactusException(503, "overloaded", "The server has no space for another room.");
    }
    long gameId = ids.next();
    return Opening.newBuilder()
        .setVersion(kind.format().version())
        .setGameId(gameId)
        .setKind(kind.name())
        .setSeed(ByteString.copyFrom(entropy.bytes(Match.SEED_BYTES)))
        .setOptionsBytes(options)
        .setKeepSeatNanos(
            Durations.nanos(
                requireNonNullElse(kind.rules().keepSeat(), conf.sessions().resumeWindow())))
        .setCode(isPrivate || kind.rules().isPrivate() ? RoomCodes.make(gameId, entropy) : "")
        .setKey(key)
        .setBuild(kind.build())
        .setStartedMillis(clock.now().toEpochMilli())
        .setTickHertz(kind.rules().tickHertz())
        .setSyncEvery(kind.rules().syncEvery())
        .setZone(ZoneId.systemDefault().getId())
        .setLocale(Locale.getDefault().toLanguageTag())
        .build();
  }
}
