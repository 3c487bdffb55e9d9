package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.store.Group;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.Stores;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * The close reports whose handlers have failed. They are in the store, so they outlast their
 * records and their nodes. Safe on any thread.
 */
public final class FailedReports implements Service {
  /** {@code data} is the report as JSON. */
  public record Report(
      String room,
      String kind,
      String plugin,
      String service,
      String data,
      String cause,
      long sinceMillis) {
    Report withCause(String latest) {
      return new Report(room, kind, plugin, service, data, latest, sinceMillis);
    }
  }

  private static final Duration STORE_WAIT = Duration.ofSeconds(30);

  public final ServiceCell cell;
  private final Group reports;

  public FailedReports(ServiceCell cell, Stores stores) {
    this.cell = cell;
    this.reports = stores.of(cell, "reports").group("failed");
  }

  CompletionStage<Void> keep(Report report) {
    return onTurn(() -> reports.put(report.room(), report));
  }

  /** The reports of the rooms whose ids follow {@code after}. */
  public CompletionStage<List<Report>> list(String after, int limit) {
    return onTurn(
        () ->
            reports
                .keys(after, limit)
                .thenCompose(
                    rooms ->
                        Stages.gather(
                            rooms.stream().map(room -> reports.get(room, Report.class)).toList()))
                .thenApply(found -> found.stream().flatMap(Optional::stream).toList()));
  }

  /** Fails with a 404 if none is kept. */
  public CompletionStage<Report> find(String room) {
    return onTurn(() -> reports.get(room, Report.class))
        .thenApply(
            found ->
                found.orElseThrow(
                    () ->
                        new TactusException(
                            404, "no_report", "No report of room " + room + " is kept.")));
  }

  /** Notes why another delivery has failed, unless the report has been removed meanwhile. */
  public CompletionStage<Boolean> setCause(String room, String cause) {
    return onTurn(
        () ->
            reports
                .getStored(room, Report.class)
                .thenCompose(
                    found ->
                        found
                            .map(
                                old ->
                                    reports.compareAndSet(
                                        room, old.revision(), old.value().withCause(cause)))
                            .orElse(completedStage(false))));
  }

  public CompletionStage<Void> remove(String room) {
    return onTurn(() -> reports.delete(room));
  }

  private <T> CompletionStage<T> onTurn(Supplier<CompletionStage<T>> work) {
    return ServiceTask.send(cell, STORE_WAIT, work);
  }
}
