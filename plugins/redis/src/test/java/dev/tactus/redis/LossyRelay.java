package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands between a client and a Redis on loopback, and can stall a request or drop an answer. */
final class LossyRelay implements AutoCloseable {
  private record Hold(String word, CompletableFuture<Void> resume) {}

  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<String> trigger = new AtomicReference<>();
  private final AtomicReference<Hold> hold = new AtomicReference<>();
  private final AtomicInteger lost = new AtomicInteger();

  private volatile int redisPort;

  LossyRelay(int firstPort) throws IOException {
    redisPort = firstPort;
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket redis = new Socket(InetAddress.getLoopbackAddress(), redisPort);
            AtomicBoolean isCutOff = new AtomicBoolean();
            threads.submit(
                () ->
                    copy(
                        client,
                        redis,
                        text -> {
                          Hold waiting = hold.get();
                          if (waiting != null
                              && text.contains(waiting.word())
                              && hold.compareAndSet(waiting, null)) {
                            waiting.resume().join();
                          }
                          String word = trigger.get();
                          if (word != null
                              && text.contains(word)
                              && trigger.compareAndSet(word, null)) {
                            isCutOff.set(true);
                          }
                          return true;
                        }));
            threads.submit(() -> copy(redis, client, text -> !isCutOff.get()));
          }
        });
  }

  private Void copy(Socket from, Socket to, Predicate<String> passes) throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[65_536];
      for (int count = from.getInputStream().read(buffer);
          count > 0;
          count = from.getInputStream().read(buffer)) {
        if (!passes.test(new String(buffer, 0, count, ISO_8859_1))) {
          lost.incrementAndGet();
          break;
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    }
    return null;
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** As a change of DNS would, it leaves open connections where they are. */
  void leadTo(int port) {
    redisPort = port;
  }

  void loseNextAnswerTo(String word) {
    trigger.set(word);
  }

  /** Stalls the next connection that sends this word, until the result is completed. */
  CompletableFuture<Void> holdNext(String word) {
    Hold next = new Hold(word, new CompletableFuture<>());
    hold.set(next);
    return next.resume();
  }

  int lost() {
    return lost.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
