package dev.tactus.core.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Starts a cluster's processes, reports those that end or come back, and stops them in order. */
final class LocalCluster {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final Duration REDIS_START_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration NODE_START_TIMEOUT = Duration.ofMinutes(5);

  /** A node ends itself soon after its {@code stop_timeout}. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  /** The sections of a banner that say where clients go. */
  private static final Pattern CLIENT_ADDRESSES =
      Pattern.compile("(?m)^  (?:listeners|pages) .*\\n(?:   .*\\n)*");

  private final List<List<ChildProcess>> stopOrder;
  private final List<ChildProcess> all;
  private final ChildProcess gate;
  private final Duration stopTimeout;
  private final PrintStream out;

  /** The processes in one list stop together. Redis must be last. */
  LocalCluster(
      List<List<ChildProcess>> stopOrder,
      ChildProcess gate,
      Duration stopTimeout,
      PrintStream out) {
    this.stopOrder = stopOrder;
    this.all = stopOrder.stream().flatMap(List::stream).toList();
    this.gate = gate;
    this.stopTimeout = stopTimeout;
    this.out = out;
  }

  void run(CompletableFuture<Void> stopAsked) throws IOException {
    // The hook covers a closed terminal, which would otherwise leave Redis running.
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stopAsked.complete(null);
                  stopped.join();
                }));
    List<ChildProcess> started = new ArrayList<>();
    try {
      start(started, stopAsked);
      if (!stopAsked.isDone()) {
        announce();
      }
      while (!stopAsked.isDone()) {
        all.stream().filter(ChildProcess::refresh).forEach(this::report);
        pause();
      }
    } finally {
      try {
        stopOrder.forEach(together -> stop(together.stream().filter(started::contains).toList()));
      } finally {
        stopped.complete(null);
      }
    }
  }

  private void start(List<ChildProcess> started, Future<?> stopAsked) throws IOException {
    ChildProcess redis = all.get(all.size() - 1);
    List<ChildProcess> nodes = all.subList(0, all.size() - 1);
    redis.start();
    started.add(redis);
    if (!await(List.of(redis), one -> one.process().isPresent(), REDIS_START_TIMEOUT)) {
      throw redis.failure();
    }
    out.println("Starting " + nodes.size() + " nodes");
    for (ChildProcess node : nodes) {
      node.start();
      started.add(node);
    }
    await(
        nodes,
        node ->
            isReady(node) || stopAsked.isDone() || all.stream().anyMatch(ChildProcess::hasEnded),
        NODE_START_TIMEOUT);
    Optional<ChildProcess> failed =
        all.stream()
            .filter(ChildProcess::hasEnded)
            .findFirst()
            .or(() -> nodes.stream().filter(node -> !isReady(node)).findFirst());
    if (failed.isPresent() && !stopAsked.isDone()) {
      throw failed.get().failure();
    }
  }

  private static boolean isReady(ChildProcess node) {
    return node.banner().contains("Tactus ready");
  }

  private void announce() {
    for (ChildProcess one : all) {
      one.process()
          .ifPresent(
              process -> out.printf("  %-10s pid %-8d %s%n", one.name(), process.pid(), one.log()));
    }
    CLIENT_ADDRESSES
        .matcher(gate.banner())
        .results()
        .forEach(section -> out.print(section.group()));
    out.println("Cluster ready. Try `kill -9` on a game node; Ctrl-C ends them all.");
  }

  private void report(ChildProcess one) {
    out.println(
        one.process()
            .map(process -> one.name() + " is back, with pid " + process.pid())
            .orElseGet(() -> one.name() + " has ended. To start it again: " + one.restartLine()));
  }

  private void stop(List<ChildProcess> together) {
    together.forEach(ChildProcess::refresh);
    List<ChildProcess> running =
        together.stream().filter(one -> one.process().isPresent()).toList();
    running.forEach(one -> one.process().ifPresent(ProcessHandle::destroy));
    await(running, ChildProcess::isGone, stopTimeout.plus(GRACE));
    for (ChildProcess one : running) {
      out.println(one.name() + (one.isGone() ? " has stopped" : " doesn't stop, so it is killed"));
      one.process().ifPresent(ProcessHandle::destroyForcibly);
    }
  }

  /** Returns whether all of them met the condition in time. */
  private static boolean await(
      List<ChildProcess> some, Predicate<ChildProcess> condition, Duration timeout) {
    for (long start = System.nanoTime(); System.nanoTime() - start < timeout.toNanos(); pause()) {
      some.forEach(ChildProcess::refresh);
      if (some.stream().allMatch(condition)) {
        return true;
      }
    }
    return false;
  }

  private static void pause() {
    LockSupport.parkNanos(POLL_INTERVAL.toNanos());
  }
}
