package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.recording.ClosingFrames;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Verifier;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.MissedResults;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Durations;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does what follows a match's close, on the turn of the service that it is given. The record is
 * finished last: until then the match's next owner finds it, and does all this again.
 */
public record MatchFinalizer(
    Conf conf,
    Recorders recorders,
    RoomKeys keys,
    MissedResults results,
    FailedReports failedReports,
    Executor blocking) {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(1));

  /** The stage fails if the match has passed to another owner. */
  public CompletionStage<?> finish(
      Kind kind,
      ServiceCell cell,
      Closing closing,
      List<Player> owed,
      CompletionStage<Boolean> hasRecord) {
    CompletionStage<?> released = discard(cell, closing.getOpening());
    CompletionStage<?> kept = keepResult(cell, closing, owed);
    return report(kind, cell, closing)
        .thenCompose(heard -> kept)
        .thenCompose(stored -> released)
        .thenCompose(free -> hasRecord)
        .thenCompose(
            exists ->
                exists
                    ? file(cell, closing).thenCompose(filed -> verify(kind, cell, closing))
                    : completedFuture(null));
  }

  /** Frees a room's key. */
  public CompletionStage<?> discard(ServiceCell cell, Opening opening) {
    return opening.getKey().isEmpty() ? completedFuture(null) : cell.adopt(keys.release(opening));
  }

  /** Keeps the match's end for these players, until each is known to have it. */
  public CompletionStage<?> keepResult(ServiceCell cell, Closing closing, List<Player> owed) {
    if (owed.isEmpty()) {
      return completedFuture(null);
    }
    PushMessage closed =
        Viewers.closedPush(roomOf(closing), closing.getReason(), closing.getOutcomeBytes(), false);
    return store(cell, roomOf(closing), "keeping of the result", () -> results.keep(owed, closed))
        .exceptionally(logged -> null);
  }

  /** Tells the kind's service, for as long as it takes to get an answer. A failure is kept. */
  public CompletionStage<?> report(Kind kind, ServiceCell cell, Closing closing) {
    String service = kind.rules().reportTo();
    if (service == null) {
      return completedFuture(null);
    }
    RoomClosed report =
        new RoomClosed(
            roomOf(closing),
            closing.getOpening().getKind(),
            closing.getReason(),
            closing.getPlayersList().stream().map(Player::new).toList(),
            kind.tree(closing.getOpening().getOptionsBytes()),
            kind.tree(closing.getOutcomeBytes()));
    ByteString data = kind.write(report);
    return deliver(cell, report.room(), service, data, Durations.FOREVER)
        .exceptionallyCompose(
            failure ->
                keep(
                    cell,
                    new FailedReports.Report(
                        report.room(),
                        report.kind(),
                        kind.plugin().id(),
                        service,
                        data.toStringUtf8(),
                        String.valueOf(Failures.explainQuietly(failure).getMessage()),
                        cell.services().clock().now().toEpochMilli())));
  }

  /** Every delivery of a report has the same key, so the handler's writes happen once. */
  public static CompletionStage<Void> deliver(
      ServiceCell cell, String room, String service, ByteString report, Duration limit) {
    return RoomCallRunner.call(room, cell, service, RoomClosed.METHOD, report, "closed", limit)
        .thenRun(() -> {});
  }

  private CompletionStage<Void> keep(ServiceCell cell, FailedReports.Report report) {
    return store(
            cell, report.room(), "keeping of the close report", () -> failedReports.keep(report))
        .handle(
            (kept, failure) -> {
              if (failure == null) {
                LOG.error(
                    "The close report of room {} is kept for the next reload or start, since {} failed: {}",
                    report.room(),
                    report.service(),
                    report.cause());
              } else {
                LOG.error(
                    "The close report of room {} can't be kept: {}", report.room(), report.data());
              }
              return null;
            });
  }

  private static CompletionStage<Void> store(
      ServiceCell cell, String room, String what, Supplier<CompletionStage<Void>> write) {
    return RoomCallRunner.persist(
        room, cell, what, Durations.FOREVER, () -> cell.adopt(write.get()));
  }

  /** Ends the record and names it. One that the journal has lost a part of is only named. */
  private CompletionStage<Void> file(ServiceCell cell, Closing closing) {
    long gameId = closing.getOpening().getGameId();
    List<Frame> end = List.of(ClosingFrames.frameOf(closing));
    return persist(cell, () -> recorders.append(gameId, end, false))
        .exceptionally(refused -> null)
        .thenCompose(
            ended -> persist(cell, () -> recorders.finish(gameId, ClosingFrames.nameOf(closing))))
        .whenComplete(
            (done, refusal) -> {
              if (refusal != null) {
                LOG.error(
                    "The record of room {} can't be ended: {}",
                    roomOf(closing),
                    Failures.unwrap(refusal).toString());
              }
            });
  }

  private static CompletionStage<Void> persist(
      ServiceCell cell, Supplier<CompletionStage<Void>> write) {
    return BACKOFF.retry(
        cell.timers()::after,
        () -> cell.adopt(write.get()),
        failure -> !(Failures.unwrap(failure) instanceof NotOwnerException));
  }

  /**
   * If the conf asks for it, replays the finished record off the workers, and logs a difference.
   */
  private CompletionStage<Void> verify(Kind kind, ServiceCell cell, Closing closing) {
    boolean isWanted =
        requireNonNullElse(conf.records().verify(), conf.debug()) && closing.getIsOwnEnd();
    return isWanted
        ? cell.adopt(CompletableFuture.runAsync(() -> replay(kind, closing), blocking))
        : completedFuture(null);
  }

  private void replay(Kind kind, Closing closing) {
    Journal journal = recorders.journal().orElseThrow();
    try (MatchRecord record = new MatchRecord(journal.read(closing.getOpening().getGameId()))) {
      new Verifier(record, kind).run(bytes -> {});
    } catch (Divergence divergence) {
      LOG.error(
          "Room {} of {} would not survive a crash: {}",
          roomOf(closing),
          kind.name(),
          String.join(" | ", divergence.report()));
    } catch (NoSuchFileException filed) {
      LOG.debug(
          "Room {} isn't verified, since a record node has taken its record", roomOf(closing));
    } catch (IOException unreadable) {
      LOG.warn("Room {} can't be verified: {}", roomOf(closing), unreadable.toString());
    }
  }

  private static String roomOf(Closing closing) {
    return Long.toUnsignedString(closing.getOpening().getGameId());
  }
}
