package dev.tactus.bench.soak;

import dev.tactus.bench.load.Line;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The soak's good and bad clients, which run until they are dismissed. */
public final class Clients implements AutoCloseable {
  private static final int VISITORS_PER_TRANSPORT = 6;

  public record Outcome(long visits, Duration longestWait, long cuts) {}

  private interface Task {
    void run() throws IOException, InterruptedException;
  }

  private final List<Visitor> visitors = new ArrayList<>();
  private final List<BadClient> badClients;
  private final List<Thread> threads = new ArrayList<>();
  private final Queue<Exception> failures = new ConcurrentLinkedQueue<>();
  private volatile boolean isDismissed;

  public Clients(int tcpPort, int webPort) {
    for (int pair = 0; pair < VISITORS_PER_TRANSPORT; pair++) {
      visitors.add(new Visitor(() -> Line.tcp(tcpPort), visitors.size()));
      visitors.add(new Visitor(() -> Line.webSocket(webPort), visitors.size()));
    }
    badClients = BadClient.all(tcpPort, webPort);
    visitors.forEach(visitor -> repeat(visitor::visit));
    badClients.forEach(badClient -> repeat(badClient::misbehave));
  }

  private void repeat(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                do {
                  task.run();
                } while (!isDismissed);
              } catch (IOException | InterruptedException | RuntimeException failure) {
                failures.add(failure);
              }
            },
            "client");
    threads.add(thread);
    thread.start();
  }

  /** Throws the first failure of any client. */
  public void check() throws IOException {
    Exception first = failures.peek();
    if (first != null) {
      throw new IOException("The soak failed: " + first.getMessage(), first);
    }
  }

  /** Waits for each good client to finish its visit, and for each bad one to be disconnected. */
  public Outcome dismiss() throws IOException, InterruptedException {
    isDismissed = true;
    for (Thread thread : threads) {
      thread.join();
    }
    check();
    return new Outcome(
        visitors.stream().mapToLong(Visitor::visits).sum(),
        visitors.stream().map(Visitor::longestWait).max(Comparator.naturalOrder()).orElseThrow(),
        badClients.stream().mapToLong(BadClient::cuts).sum());
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
  }
}
