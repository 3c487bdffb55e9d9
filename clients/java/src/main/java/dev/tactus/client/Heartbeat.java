package dev.tactus.client;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Pings: they keep a connection open, acknowledge pushes, time the trip and find a dead socket. */
final class Heartbeat {
  private record Ping(long seq) {}

  private record Echo(long echo) {}

  private final Loop loop;
  private final Connection connection;
  private final LongSupplier lastSeq;
  private Duration interval = Duration.ofSeconds(10); // Until a login's reply says.
  private Loop.Timer next = Loop.Timer.NONE;
  private volatile Duration roundTrip = Duration.ZERO;

  Heartbeat(Loop loop, Connection connection, LongSupplier lastSeq) {
    this.loop = loop;
    this.connection = connection;
    this.lastSeq = lastSeq;
  }

  /** Datagrams measure it far more often, while they flow. Safe on any thread. */
  Duration roundTrip() {
    ClientChannel flowing = connection.flowingChannel();
    return flowing == null ? roundTrip : flowing.roundTrip();
  }

  void setInterval(Duration value) {
    interval = value;
  }

  void beatLater() {
    next.cancel();
    next = loop.after(interval, this::beat);
  }

  /** Pings now, and again an interval after the outcome. */
  CompletableFuture<Data> beat() {
    next.cancel();
    long sentAt = loop.nanos();
    long heardBefore = connection.framesHeard();
    return connection
        .control(Protocol.PING, new Ping(lastSeq.getAsLong()))
        .whenComplete(
            (pong, failure) -> {
              beatLater();
              if (failure == null) {
                roundTrip = Duration.ofNanos(loop.nanos() - sentAt);
                Echo echo = new Echo(pong.asTree().path("time").asLong());
                connection.send(Outgoing.of(Protocol.SESSION, Protocol.PING, echo));
              } else if (connection.framesHeard() == heardBefore) {
                connection.drop("it has gone silent");
              }
            });
  }

  void stop() {
    next.cancel();
  }
}
