package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.match.Kind;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Verifier;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What follows a match's close, on the turn of {@code cell}. The record is finished last: until
 * then a restart finds it, and tells the kind's service again.
 */
record MatchFinalizer(RoomHost host, Kind kind, ServiceCell cell, Closing closing) {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** Tells the kind's service, and fails if that could not be reached. */
  CompletionStage<ByteString> report() {
    String service = kind.rules().reportTo();
    if (service == null) {
      return completedFuture(ByteString.EMPTY);
    }
    RoomClosed report =
        new RoomClosed(
            room(),
            closing.getOpening().getKind(),
            closing.getReason(),
            closing.getPlayersList().stream().map(Player::new).toList(),
            kind.tree(closing.getOpening().getOptionsBytes()),
            kind.tree(closing.getOutcomeBytes()));
    return new RoomCallRunner(room(), kind, host, cell)
        .call(service, RoomClosed.METHOD, kind.write(report), "closed")
        .exceptionallyCompose(
            failure ->
                RoomCallRunner.mayPass(cell.explain(failure))
                    ? failedFuture(failure)
                    : completedFuture(ByteString.EMPTY));
  }

  /** Ends the record and names it. One whose end can't be written is named all the same. */
  CompletionStage<Void> file() {
    long gameId = closing.getOpening().getGameId();
    List<Frame> end = List.of(ClosingFrames.frameOf(closing));
    // Until it has its name, a match that didn't end by itself would come back at a restart.
    Duration patience = closing.getIsOwnEnd() ? host.recorders.hold() : Duration.ZERO;
    long deadline = host.clock.nanos() + patience.toNanos();
    return persist(() -> host.recorders.append(gameId, end, false), deadline)
        .thenCompose(
            ended ->
                persist(
                    () -> host.recorders.finish(gameId, ClosingFrames.nameOf(closing)),
                    deadline + RoomCallRunner.PATIENCE.toNanos()));
  }

  private CompletionStage<Void> persist(Supplier<CompletionStage<Void>> write, long deadline) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    attempt(write, deadline, over);
    return over;
  }

  private void attempt(
      Supplier<CompletionStage<Void>> write, long deadline, CompletableFuture<Void> over) {
    cell.adopt(write.get())
        .whenComplete(
            (done, failure) -> {
              if (failure != null
                  && host.clock.nanos() < deadline
                  && !(Failures.unwrap(failure) instanceof NotOwnerException)) {
                cell.timers().after(RETRY, () -> attempt(write, deadline, over));
                return;
              }
              if (failure != null) {
                LOG.error("The record of room {} can't be ended: {}", room(), failure.toString());
              }
              over.complete(null);
            });
  }

  /**
   * If the conf asks for it, replays the finished record off the workers, and logs a difference.
   */
  CompletionStage<?> verify() {
    boolean isWanted =
        requireNonNullElse(host.conf.records().verify(), host.conf.debug())
            && closing.getIsOwnEnd();
    return isWanted
        ? cell.adopt(CompletableFuture.runAsync(this::replay, host.blocking))
        : completedFuture(this);
  }

  private void replay() {
    Journal journal = host.recorders.journal().orElseThrow();
    try (MatchRecord record = new MatchRecord(journal.read(closing.getOpening().getGameId()))) {
      new Verifier(record, kind).run(bytes -> {});
    } catch (Divergence divergence) {
      LOG.error(
          "Room {} of {} would not survive a crash: {}",
          room(),
          kind.name(),
          String.join(" | ", divergence.report()));
    } catch (NoSuchFileException filed) {
      LOG.debug("Room {} isn't verified, since a record node has taken its record", room());
    } catch (IOException unreadable) {
      LOG.warn("Room {} can't be verified: {}", room(), unreadable.toString());
    }
  }

  private String room() {
    return Long.toUnsignedString(closing.getOpening().getGameId());
  }
}
