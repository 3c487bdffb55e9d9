package dev.tactus.bench.peer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.typesafe.config.ConfigFactory;
import dev.tactus.bench.plugin.Crowd;
import dev.tactus.bench.plugin.Rally;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;

/**
 * The work of {@link Rally} and {@link Crowd} on Pekko, ordered by the same requests. Its argument
 * is the number of threads. A wrong answer ends the process.
 */
public final class PekkoActors {
  private static final String SETTINGS =
      """
      pekko.actor.default-mailbox.mailbox-type = org.apache.pekko.dispatch.SingleConsumerOnlyUnboundedMailbox
      pekko.actor.default-dispatcher {
        throughput = 1024
        fork-join-executor { parallelism-min = THREADS, parallelism-max = THREADS }
      }
      pekko.daemonic = on
      """;
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final ActorSystem system;
  private final Props member = Props.create(PekkoPinger.Ponger.class, PekkoPinger.Ponger::new);
  private final List<ActorRef> pingers = new ArrayList<>();

  private PekkoActors(String threads) {
    system =
        ActorSystem.create("peer", ConfigFactory.parseString(SETTINGS.replace("THREADS", threads)));
  }

  public static void main(String[] arguments) throws IOException {
    PekkoActors actors = new PekkoActors(arguments[0]);
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      System.out.println("tcp://127.0.0.1:" + listener.getLocalPort());
      System.out.println("PekkoActors ready");
      while (true) {
        try (Socket caller = listener.accept()) {
          actors.serve(caller);
        }
      }
    }
  }

  private void serve(Socket caller) throws IOException {
    caller.setTcpNoDelay(true);
    DataOutputStream output = new DataOutputStream(caller.getOutputStream());
    DataInputStream input = new DataInputStream(caller.getInputStream());
    for (byte[] head = input.readNBytes(4); head.length == 4; head = input.readNBytes(4)) {
      int length = Integer.reverseBytes(ByteBuffer.wrap(head).getInt());
      JsonNode request = JSON.readTree(input.readNBytes(length));
      byte[] reply =
          JSON.writeValueAsBytes(
              Map.of("index", request.path("index"), "code", 200, "data", answer(request)));
      output.writeInt(Integer.reverseBytes(reply.length));
      output.write(reply);
    }
  }

  private Number answer(JsonNode request) throws IOException {
    JsonNode data = request.path("data");
    if (request.path("type").asInt() == Crowd.TYPE) {
      return grow(data.asInt());
    }
    return play(JSON.treeToValue(data, Rally.Order.class));
  }

  /** Returns how many of the new actors answered. */
  private int grow(int count) {
    return sumOfAnswers(Stream.generate(() -> system.actorOf(member)).limit(count).toList(), 1);
  }

  private double play(Rally.Order order) {
    while (pingers.size() < order.pairs()) {
      pingers.add(system.actorOf(Props.create(PekkoPinger.class, PekkoPinger::new)));
    }
    long began = System.nanoTime();
    Rally.Serve serve =
        new Rally.Serve(order.stroke(), began + TimeUnit.MILLISECONDS.toNanos(order.millis()));
    int trips = sumOfAnswers(pingers.subList(0, order.pairs()), serve);
    return trips * 1e9 / (double) (System.nanoTime() - began);
  }

  private static int sumOfAnswers(List<ActorRef> actors, Object question) {
    List<CompletionStage<Object>> answers =
        actors.stream().map(actor -> Patterns.ask(actor, question, PATIENCE)).toList();
    return answers.stream().mapToInt(answer -> (Integer) answer.toCompletableFuture().join()).sum();
  }
}
