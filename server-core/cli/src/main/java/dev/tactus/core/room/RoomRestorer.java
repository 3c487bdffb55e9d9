package dev.tactus.core.room;

import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one unfinished match back from its record, or writes it off. Safe on any thread. */
public final class RoomRestorer {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  /** {@code done} completes when the room is open again, or else when it has been written off. */
  record Outcome(boolean goesOn, CompletableFuture<?> done) {}

  /**
   * One match to bring back.
   *
   * @param cue what the room waits for, once its replay has ended
   */
  record Case(
      long id,
      PlaybackSource.Source source,
      CrashLoopGuard.Mark mark,
      long epoch,
      CompletableFuture<?> cue) {}

  private final RoomHost host;
  final Kinds kinds;
  private final Function<ServiceCell, ServiceContext> contexts;
  private final IdentityHashMap<Kind, Lobby> oldLobbies = new IdentityHashMap<>();

  /** {@code contexts} gives an old build's admission its way to the node. */
  public RoomRestorer(RoomHost host, Kinds kinds, Function<ServiceCell, ServiceContext> contexts) {
    this.host = host;
    this.kinds = kinds;
    this.contexts = contexts;
  }

  /** It blocks. If it throws, the record is as it was. */
  Outcome revive(Journal journal, Case match) throws IOException {
    UnrecoverableMatch writeOff =
        new UnrecoverableMatch(host, journal, match.id(), this::findLobby);
    if (match.mark().isGuilty()) {
      return new Outcome(false, writeOff.setAside("the process has died twice while running it"));
    }
    try {
      return replay(journal, match);
    } catch (Divergence divergence) {
      return new Outcome(false, writeOff.closeAsDifferent(divergence));
    } catch (DamagedRecordException | NoBuild ruin) {
      return new Outcome(false, writeOff.setAside(String.valueOf(ruin.getMessage())));
    }
  }

  static void logFailure(long id, Throwable failure) {
    LOG.error(
        "The record of room {} is left as it is: {}",
        Long.toUnsignedString(id),
        failure.toString());
  }

  private Outcome replay(Journal journal, Case match) throws IOException, Divergence {
    MatchRestorer.Result result;
    match.mark().enter();
    try (MatchRecord record = new MatchRecord(match.source().open())) {
      if (record.opening().getGameId() != match.id()) {
        throw new DamagedRecordException(0, "it is the record of another room", false);
      }
      result = MatchRestorer.of(record, kindOf(record.opening()));
    } finally {
      match.mark().leave();
    }
    if (result instanceof MatchRestorer.Restored restored) {
      journal.resume(match.id(), restored.position());
      return new Outcome(true, match.cue().thenCompose(go -> resume(restored, match)));
    }
    String name = ClosingFrames.nameOf(((MatchRestorer.Ended) result).closing());
    return new Outcome(false, host.recorders.finish(match.id(), name).toCompletableFuture());
  }

  private CompletionStage<Void> resume(MatchRestorer.Restored restored, Case match) {
    Lobby lobby = lobbyOf(restored.kind());
    return lobby.run(() -> lobby.resume(restored, match.mark(), match.epoch()));
  }

  private Kind kindOf(Opening opening) throws NoBuild {
    try {
      return kinds.kindOf(opening);
    } catch (IOException missing) {
      throw new NoBuild(missing);
    }
  }

  private Optional<Lobby> findLobby(Opening opening) {
    try {
      return Optional.of(lobbyOf(kinds.kindOf(opening)));
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  /** An old build gets a lobby that no new player finds. */
  private synchronized Lobby lobbyOf(Kind kind) {
    return host.directory.lobbies().stream()
        .filter(lobby -> lobby.kind.equals(kind))
        .findAny()
        .orElseGet(
            () ->
                oldLobbies.computeIfAbsent(
                    kind,
                    old ->
                        host.services.launch(
                            old.plugin(),
                            "lobby:" + old.name(),
                            cell -> new Lobby(host, old, cell, contexts.apply(cell)),
                            lobby -> lobby.cell.own(() -> forget(old)))));
  }

  private synchronized void forget(Kind kind) {
    oldLobbies.remove(kind);
  }

  private static final class NoBuild extends IOException {
    private static final long serialVersionUID = 1;

    NoBuild(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }
}
