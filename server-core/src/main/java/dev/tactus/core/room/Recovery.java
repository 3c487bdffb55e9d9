package dev.tactus.core.room;

import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Restoration;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Workers;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays the matches that an earlier run left unfinished, and has them go on. Run it once, at
 * boot.
 */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  /** Then the node starts without the rest, which follow as their replays end. */
  private static final Duration REPLAY_WAIT = Duration.ofMinutes(2);

  private static final Duration RESUME_WAIT = Duration.ofSeconds(30);
  private static final Duration WRITE_OFF_WAIT = Duration.ofSeconds(3);

  private final RoomHost host;
  private final Workers workers;
  private final Kinds kinds;
  private final Function<ServiceCell, ServiceContext> contexts;
  private final IdentityHashMap<Kind, Lobby> lobbies = new IdentityHashMap<>();
  private final Queue<CompletableFuture<?>> resumed = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<?>> writtenOff = new ConcurrentLinkedQueue<>();

  /** The matches all go on together, so that none runs while its players can't connect. */
  private final CompletableFuture<Void> replaysEnded = new CompletableFuture<>();

  /** {@code contexts} gives an old build's admission its way to the node. */
  public Recovery(
      RoomHost host, Workers workers, Kinds kinds, Function<ServiceCell, ServiceContext> contexts) {
    this.host = host;
    this.workers = workers;
    this.kinds = kinds;
    this.contexts = contexts;
    host.directory.lobbies().forEach(lobby -> lobbies.put(lobby.kind, lobby));
  }

  public void run() throws IOException {
    Optional<Journal> journal = host.recorders.journal();
    if (journal.isPresent()) {
      recoverFrom(journal.get());
    } else if (lobbies.keySet().stream().anyMatch(kind -> kind.rules().recorded())) {
      LOG.warn("No plugin brings a journal, so no match is recorded or survives a restart");
    }
    host.directory.onRecovered();
    workers.await(all(writtenOff), WRITE_OFF_WAIT);
  }

  private void recoverFrom(Journal journal) throws IOException {
    long began = host.clock.nanos();
    Map<Long, Suspects.Mark> marks =
        Suspects.open(host.conf.dataDir().resolve("recovering"), journal.unfinished());
    Queue<Runnable> suspects = new ConcurrentLinkedQueue<>();
    Queue<Runnable> others = new ConcurrentLinkedQueue<>();
    marks.forEach(
        (id, mark) -> (mark.isSuspect() ? suspects : others).add(() -> recover(journal, id, mark)));
    // A suspect runs alone, so that if the process dies again, only the right match is blamed.
    boolean suspectsEnded = replay(suspects, 1);
    if (!replay(others, host.conf.workerThreads()) || !suspectsEnded) {
      LOG.warn("Some matches are still replaying; the node starts without them");
    }
    replaysEnded.complete(null);
    workers.await(all(resumed), RESUME_WAIT);
    if (!marks.isEmpty()) {
      LOG.info(
          "Recovered {} of {} matches in {} ms",
          resumed.size(),
          marks.size(),
          (host.clock.nanos() - began) / 1_000_000);
    }
  }

  private boolean replay(Queue<Runnable> matches, int threads) {
    Runnable lane =
        () -> {
          for (Runnable match = matches.poll(); match != null; match = matches.poll()) {
            match.run();
          }
        };
    List<CompletableFuture<?>> lanes = new ArrayList<>();
    for (int i = Math.min(threads, matches.size()); i > 0; i--) {
      lanes.add(CompletableFuture.runAsync(lane, host.blocking));
    }
    return workers.await(all(lanes), REPLAY_WAIT);
  }

  private void recover(Journal journal, long id, Suspects.Mark mark) {
    WriteOff writeOff = new WriteOff(host, journal, id, this::findLobby);
    try {
      if (mark.isGuilty()) {
        writtenOff.add(writeOff.setAside("the process has died twice while running it"));
        return;
      }
      try {
        replay(journal, id, mark);
      } catch (Divergence divergence) {
        writtenOff.add(writeOff.closeAsDifferent(divergence));
      } catch (DamagedRecordException | NoBuild ruin) {
        writtenOff.add(writeOff.setAside(String.valueOf(ruin.getMessage())));
      }
    } catch (IOException | RuntimeException | OutOfMemoryError unreadable) {
      LOG.error("The record of room {} is left as it is: {}", id, unreadable.toString());
    }
  }

  private void replay(Journal journal, long id, Suspects.Mark mark) throws IOException, Divergence {
    Restoration.Result result;
    mark.enter();
    try (MatchRecord record = new MatchRecord(journal.read(id))) {
      if (record.opening().getGameId() != id) {
        throw new DamagedRecordException(0, "it is the record of another room", false);
      }
      result = Restoration.of(record, kindOf(record.opening()));
    } finally {
      mark.leave();
    }
    if (result instanceof Restoration.Restored restored) {
      journal.resume(id, restored.position());
      resumed.add(replaysEnded.thenCompose(all -> resume(restored, mark)));
    } else if (result instanceof Restoration.Ended ended) {
      writtenOff.add(
          host.recorders.finish(id, Closings.nameOf(ended.closing())).toCompletableFuture());
    }
  }

  private CompletionStage<Void> resume(Restoration.Restored restored, Suspects.Mark mark) {
    Lobby lobby = lobbyOf(restored.kind());
    return lobby.run(() -> lobby.resume(restored, mark));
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
    return lobbies.computeIfAbsent(
        kind,
        old ->
            host.services.launch(
                old.owner(),
                "lobby:" + old.name(),
                cell -> new Lobby(host, old, cell, contexts.apply(cell)),
                lobby -> {}));
  }

  private static CompletableFuture<Void> all(Collection<CompletableFuture<?>> stages) {
    return CompletableFuture.allOf(stages.toArray(CompletableFuture<?>[]::new));
  }

  private static final class NoBuild extends IOException {
    private static final long serialVersionUID = 1;

    NoBuild(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }
}
