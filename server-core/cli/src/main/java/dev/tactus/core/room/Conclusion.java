package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.journal.Closing;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Sees a live room from its close to the end of its service. Runs on the room's turn. */
record Conclusion(RoomHost host, LiveRoom room, Match match, @Nullable StepRecorder recorder) {
  /** The match has closed by its own rules. */
  void follow(Output.Closed closed) {
    run(
        closing(closed.reason()).setOutcomeBytes(closed.outcome()).setIsOwnEnd(true),
        completedFuture(true));
  }

  /** The node has closed it, since its ledger has given up. */
  void impose(String reason) {
    run(closing(reason), requireNonNull(recorder).writeQueue.abandoned());
  }

  private Closing.Builder closing(String reason) {
    return ClosingFrames.of(match, recorder == null ? room.opening : recorder.opening(), reason);
  }

  private void run(Closing.Builder closing, CompletionStage<Boolean> hasRecord) {
    host.venue.onClosed(room);
    MatchFinalizer finalizer = new MatchFinalizer(host, room.kind, room.cell, closing.build());
    CompletionStage<?> over = finalizer.report();
    if (recorder != null) {
      over =
          over.thenCompose(heard -> hasRecord)
              .thenCompose(exists -> exists ? finalizer.file() : completedFuture(null))
              .thenCompose(filed -> finalizer.verify());
    }
    over.whenComplete((done, failure) -> room.cell.exit());
  }
}
