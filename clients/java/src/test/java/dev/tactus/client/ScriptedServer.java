package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A server whose every word a test dictates, on a virtual clock. Its JSON has single quotes. */
final class ScriptedServer {
  final VirtualLoop loop = new VirtualLoop();
  final List<Duration> dialTimes = new ArrayList<>();
  boolean isUp = true;
  boolean isReading = true;
  Socket socket;
  ScriptedPath path;

  final class Socket extends Transport {
    private final Deque<JsonNode> received = new ArrayDeque<>();
    boolean isReleased;

    private Socket(Events events) {
      super(ScriptedServer.this.loop, events);
    }

    @Override
    CompletionStage<?> connect(Duration timeout) {
      dialTimes.add(Duration.ofNanos(loop.nanos()));
      return isUp ? completedFuture(null) : failedFuture(new ConnectException("refused"));
    }

    @Override
    void startReading() {}

    @Override
    CompletionStage<?> write(List<byte[]> frames) {
      frames.forEach(frame -> received.add(Data.json(frame).asTree()));
      return isReading ? completedFuture(null) : new CompletableFuture<>();
    }

    @Override
    void release() {
      isReleased = true;
    }
  }

  static JsonNode json(String text) {
    return Data.json(text.replace('\'', '"').getBytes(UTF_8)).asTree();
  }

  Client client(Options options) {
    return new Client(
        new Dialer(
            "script",
            "tcp",
            options.maxFrameBytes,
            events -> socket = new Socket(events),
            (ticket, events) -> path = new ScriptedPath(loop, events)),
        options,
        loop);
  }

  /** What the client has sent on this socket, and the test has not taken. */
  Deque<JsonNode> unread() {
    loop.settle();
    return socket.received;
  }

  /** Takes the next message, which must have this route. */
  JsonNode take(int type, int action) {
    JsonNode message = unread().remove();
    assertThat(message.path("type") + "/" + message.path("action")).isEqualTo(type + "/" + action);
    return message;
  }

  /** Takes the next message and replies. Returns its data. */
  JsonNode answer(int type, int action, String data) {
    JsonNode request = take(type, action);
    reply(request, data);
    return request.path("data");
  }

  void reply(JsonNode request, String data) {
    say("{'type':0,'index':" + request.path("index") + ",'code':200,'data':" + data + "}");
  }

  void refuse(JsonNode request, int code, String reason) {
    String index = "'index':" + request.path("index").asInt();
    say("{'type':0," + index + ",'code':" + code + ",'reason':'" + reason + "','msg':'No.'}");
  }

  /** Answers a ping, and takes its echo. Returns the ping's data. */
  JsonNode pong() {
    JsonNode ping = answer(1001, 1, "{'time':77}");
    assertThat(unread().removeLast())
        .isEqualTo(json("{'type':1001,'action':1,'data':{'echo':77}}"));
    return ping;
  }

  void say(String frame) {
    say(frame.replace('\'', '"').getBytes(UTF_8));
  }

  void say(byte[] frame) {
    socket.receive(frame);
    loop.settle();
  }

  void cut() {
    loop.settle();
    socket.abort("cut");
    loop.settle();
  }
}
