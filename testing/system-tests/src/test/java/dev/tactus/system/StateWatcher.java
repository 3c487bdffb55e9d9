package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tactus.client.Client;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A guest on one of the real clients, with its default settings for state. */
abstract class StateWatcher implements AutoCloseable {
  final List<String> errors = new CopyOnWriteArrayList<>();
  final AtomicInteger statesHeard = new AtomicInteger();
  private final Map<String, JsonNode> states = new ConcurrentHashMap<>();

  abstract JsonNode request(int type, int action, Object data);

  abstract void join(String room, boolean spectate);

  @Override
  public abstract void close();

  JsonNode stateOf(String room) {
    return states.getOrDefault(room, MissingNode.getInstance());
  }

  void hear(String room, JsonNode state) {
    statesHeard.incrementAndGet();
    states.put(room, state);
  }

  static final class InJava extends StateWatcher {
    private final Client client;

    InJava(String url) {
      Options patient =
          new Options()
              .requestTimeout(TactusCommand.PATIENCE)
              .silenceTimeout(TactusCommand.PATIENCE)
              .maxBackoff(Duration.ofMillis(100));
      client = new Client(url, patient);
      client.onError(error -> errors.add(error.getMessage()));
      client.login().join();
    }

    @Override
    JsonNode request(int type, int action, Object data) {
      return client.request(type, action, data).join().as(JsonNode.class);
    }

    @Override
    void join(String room, boolean spectate) {
      client
          .join(room, spectate ? new Join().spectate() : new Join())
          .join()
          .onState((state, tick) -> hear(room, state.as(JsonNode.class)));
    }

    @Override
    public void close() {
      client.close();
    }
  }

  /** A Node process. */
  static final class InJavaScript extends StateWatcher {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path SCRIPT =
        TactusCommand.HOME.resolve("testing/system-tests/src/test/resources/state-watcher.mjs");

    private final Process node;
    private final PrintStream commands;
    private final BlockingQueue<JsonNode> answers = new LinkedBlockingQueue<>();

    InJavaScript(String url) throws IOException {
      Path client = TactusCommand.HOME.resolve("clients/js/src/tactus.js");
      node =
          new ProcessBuilder(
                  "node",
                  "--experimental-websocket",
                  "--no-warnings",
                  "" + SCRIPT,
                  "" + client,
                  url)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      commands = new PrintStream(node.getOutputStream(), true, UTF_8);
      new Thread(new FutureTask<>(this::readEvents)).start();
      request(1001, 1, Map.of()); // This waits for the login.
    }

    /** In CI it must be. */
    static boolean isAvailable() {
      return System.getenv("CI") != null
          || Stream.of(System.getenv("PATH").split(File.pathSeparator))
              .anyMatch(directory -> Files.isExecutable(Path.of(directory, "node")));
    }

    private Void readEvents() throws IOException {
      try (BufferedReader lines = node.inputReader(UTF_8)) {
        for (String line; (line = lines.readLine()) != null; ) {
          JsonNode event = JSON.readTree(line);
          if (event.has("state")) {
            hear(event.get("room").asText(), event.get("state"));
          } else if (event.has("error")) {
            errors.add(event.get("error").asText());
          } else {
            answers.add(event);
          }
        }
      }
      return null;
    }

    private JsonNode perform(Map<String, Object> command) {
      commands.println(JSON.<JsonNode>valueToTree(command));
      try {
        JsonNode answer = answers.poll(TactusCommand.PATIENCE.toMillis(), MILLISECONDS);
        assertThat(answer != null && answer.has("reply")).as("%s: %s", command, answer).isTrue();
        return answer.get("reply");
      } catch (InterruptedException stopped) {
        throw new AssertionError(stopped);
      }
    }

    @Override
    JsonNode request(int type, int action, Object data) {
      return perform(Map.of("type", type, "action", action, "data", data));
    }

    @Override
    void join(String room, boolean spectate) {
      perform(Map.of("room", room, "spectate", spectate));
    }

    @Override
    public void close() {
      node.destroyForcibly();
    }
  }
}
