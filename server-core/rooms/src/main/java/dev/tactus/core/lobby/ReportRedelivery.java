package dev.tactus.core.lobby;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.room.FailedReports;
import dev.tactus.core.room.MatchFinalizer;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Backoff;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers failed close reports again, after each start and each reload. Safe on any thread. */
public final class ReportRedelivery implements PluginListener {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final int PAGE = 100;

  /** The service may still be starting, here or on another node. */
  private static final Duration SERVICE_WAIT = Duration.ofSeconds(30);

  private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

  private final FailedReports reports;
  private final Lobbies lobbies;
  private final KeyedQueue<Boolean> rounds = new KeyedQueue<>();

  public ReportRedelivery(FailedReports reports, Lobbies lobbies) {
    this.reports = reports;
    this.lobbies = lobbies;
  }

  @Override
  public void onServing(Generation plugin) {
    plugin.whenServing().thenRun(this::deliverAll);
  }

  public void deliverAll() {
    if (!lobbies.current().isEmpty()) {
      rounds.add(true, () -> deliverAfter(""));
    }
  }

  private CompletionStage<Void> deliverAfter(String room) {
    return BACKOFF
        .retry(
            reports.cell.services().clock()::after,
            () -> reports.list(room, PAGE),
            failure -> !Failures.isOneOf(failure, "no_store"))
        .thenCompose(
            page ->
                page.isEmpty()
                    ? completedFuture(null)
                    : Stages.all(
                            page.stream()
                                .map(
                                    report ->
                                        Stages.attempt(() -> deliver(report, lobbyFor(report)))
                                            .exceptionally(stillKept -> null))
                                .toList())
                        .thenCompose(done -> deliverAfter(page.get(page.size() - 1).room())));
  }

  /** Fails with a 409 if the handler fails again, and with a 404 if this node can't call it. */
  public CompletionStage<Void> deliver(String room) {
    return reports.find(room).thenCompose(report -> deliver(report, lobbyFor(report)));
  }

  private CompletionStage<Void> deliver(FailedReports.Report report, Lobby lobby) {
    String room = report.room();
    String service =
        lobby.kind().name().equals(report.kind())
            ? requireNonNullElse(lobby.kind().rules().reportTo(), report.service())
            : report.service();
    ByteString data = ByteString.copyFromUtf8(report.data());
    return lobby
        .run(() -> MatchFinalizer.deliver(lobby.cell, room, service, data, SERVICE_WAIT))
        .exceptionallyCompose(failure -> onFailed(room, Failures.explainQuietly(failure)))
        .thenCompose(delivered -> reports.remove(room))
        .thenRun(() -> LOG.info("The close report of room {} has been delivered", room));
  }

  private CompletionStage<Void> onFailed(String room, TactusException failure) {
    String cause = String.valueOf(failure.getMessage());
    return reports
        .setCause(room, cause)
        .thenCompose(
            noted ->
                failedFuture(
                    new TactusException(
                        409,
                        "report_failed",
                        "The report of room " + room + " is still kept: " + cause)));
  }

  /**
   * A service's name is looked up in the caller's plugin, so any of that plugin's kinds will do.
   */
  private Lobby lobbyFor(FailedReports.Report report) {
    return lobbies.current().stream()
        .filter(lobby -> lobby.kind().plugin().id().equals(report.plugin()))
        .max(Comparator.comparing(lobby -> lobby.kind().name().equals(report.kind())))
        .orElseThrow(() -> Lobbies.noKind(report.kind()));
  }
}
