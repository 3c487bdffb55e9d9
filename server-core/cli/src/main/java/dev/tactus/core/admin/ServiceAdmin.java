package dev.tactus.core.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.tactus.api.TactusException;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.LoginGates;
import dev.tactus.core.value.Paging;
import dev.tactus.spi.admin.Inspectable;
import dev.tactus.spi.admin.ServiceControl;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.ToLongFunction;

/** What operators see of this node's services, and do to them. */
public record ServiceAdmin(Services services, LoginGates gates, Executor blocking)
    implements ServiceControl {
  private static final Duration LIST_WAIT = Duration.ofMillis(250);
  private static final Duration INSPECT_WAIT = Duration.ofSeconds(1);
  private static final Duration KILL_WAIT = Duration.ofSeconds(5);
  private static final long UNKNOWN = -1;

  /** A service's figures at one moment, so that they don't change while being sorted. */
  private record Sample(ServiceCell cell, int mailbox, long cpuMillis) {
    Sample(ServiceCell cell) {
      this(cell, cell.size(), cell.busyTime().toMillis());
    }

    Entry basicEntry() {
      return new Entry(cell.handle(), cell.nameWithKey(), mailbox, cpuMillis, UNKNOWN);
    }

    /** Call on the service's turn. */
    Entry fullEntry() {
      return cell.service() instanceof Inspectable service
          ? new Entry(
              cell.handle(),
              (cell.name() + " " + service.title()).strip(),
              mailbox,
              cpuMillis,
              service.memoryBytes())
          : basicEntry();
    }
  }

  /** Runs on the blocking pool, since there may be millions of services. */
  @Override
  public CompletionStage<Page> list(String filter, Order order, int limit) {
    return BlockingPool.submit(
            blocking, ServiceAdmin.class.getClassLoader(), () -> buildPage(filter, order, limit))
        .thenCompose(page -> page);
  }

  private CompletionStage<Page> buildPage(String filter, Order order, int limit) {
    List<ServiceCell> matching =
        services.all().stream()
            .filter(cell -> filter.isEmpty() || cell.nameWithKey().contains(filter))
            .toList();
    List<Sample> page =
        Paging.first(limit, matching.stream().map(Sample::new), comparatorOf(order));
    return Stages.gather(page.stream().map(ServiceAdmin::describeQuickly).toList())
        .thenApply(entries -> new Page(entries, matching.size()));
  }

  private static Comparator<Sample> comparatorOf(Order order) {
    ToLongFunction<Sample> weight =
        switch (order) {
          case HANDLE -> any -> 0;
          case MAILBOX -> Sample::mailbox;
          case CPU -> Sample::cpuMillis;
        };
    return Comparator.comparingLong(weight)
        .reversed()
        .thenComparingLong(sample -> sample.cell().handle());
  }

  private static CompletionStage<Entry> describeQuickly(Sample sample) {
    return ServiceTask.send(sample.cell(), LIST_WAIT, () -> completedFuture(sample.fullEntry()))
        .exceptionally(silent -> sample.basicEntry());
  }

  @Override
  public CompletionStage<Details> inspect(long handle) {
    return Stages.attempt(
        () -> {
          Sample sample = new Sample(find(handle));
          return ServiceTask.send(
                  sample.cell(), INSPECT_WAIT, () -> completedFuture(detailsOf(sample)))
              .exceptionallyCompose(
                  failure ->
                      Failures.isOneOf(failure, "timeout", "overloaded")
                          ? completedFuture(
                              new Details(sample.basicEntry(), false, NullNode.getInstance()))
                          : failedFuture(failure));
        });
  }

  private static Details detailsOf(Sample sample) {
    Object description =
        sample.cell().service() instanceof Inspectable service ? service.describe() : null;
    return new Details(
        sample.fullEntry(), true, sample.cell().plugin().values().toTree(description));
  }

  @Override
  public CompletionStage<Void> kill(long handle) {
    return Stages.attempt(
        () -> {
          ServiceCell cell = find(handle);
          if (cell.group().equals(ServiceGroup.CORE)) {
            throw new TactusException(
                409,
                "not_killable",
                cell.name() + " is run by the node. Close the room, or disable the plugin.");
          }
          gates.onFailing(cell);
          cell.interject(cell::exit);
          CompletableFuture<Void> ended = cell.stop();
          String stuck = cell.name() + " is still in one callback, and will end when that returns.";
          services
              .clock()
              .after(
                  KILL_WAIT,
                  () -> ended.completeExceptionally(new TactusException(504, "timeout", stuck)));
          return ended;
        });
  }

  private ServiceCell find(long handle) {
    ServiceCell cell = services.find(handle);
    if (cell == null) {
      throw new TactusException(404, "no_service", "This node has no service " + handle + ".");
    }
    return cell;
  }
}
