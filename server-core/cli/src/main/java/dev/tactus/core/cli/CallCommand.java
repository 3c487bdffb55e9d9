package dev.tactus.core.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.ListenerConf;
import dev.tactus.core.session.Protocol;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "call",
    description = "Sends one request to a running node, and prints the reply.",
    footer = "%nExample: tactus call 2001 1 '{\"number\": 50}'")
final class CallCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "TYPE", description = "The route's type.")
  private int type;

  @Parameters(index = "1", paramLabel = "ACTION", description = "The route's action.")
  private int action;

  @Parameters(index = "2", arity = "0..1", paramLabel = "JSON", description = "The request's data.")
  private @Nullable String data;

  @Option(names = "--host", description = "The node's host. Default: the listener's own address.")
  private @Nullable String host;

  @Option(names = "--port", description = "The listener's port, if it isn't the conf's.")
  private @Nullable Integer port;

  @Option(
      names = "--device",
      paramLabel = "SECRET",
      description = "Logs in first, as the guest with this secret of 16 or more characters.")
  private @Nullable String device;

  @Mixin private ConfOptions options = new ConfOptions();
  private final ObjectMapper json =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private final Terminal terminal;

  CallCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    JsonNode payload = parseData();
    Conf conf = terminal.configure(options);
    ListenerConf listener = chooseListener(conf);
    String to = requireNonNullElse(host, listener.bind());
    int at = requireNonNullElse(port, listener.port());
    if (at < 1 || at > 65_535) {
      throw new ConfException("give the node's port with --port, from 1 to 65535, not " + at);
    }
    try (JsonConnection connection =
        JsonConnection.open(listener, to, at, conf.limits().requestTimeout().plusSeconds(5))) {
      JsonNode reply = logInAndAsk(connection, payload);
      terminal.out().println(reply);
      return isSuccess(reply) ? 0 : Main.FAULT;
    } catch (IOException failure) {
      String why = failure instanceof UnknownHostException ? "unknown host" : failure.getMessage();
      throw new IOException(
          "no reply from %s:%d (%s); is the node running?".formatted(to, at, why), failure);
    }
  }

  private @Nullable JsonNode parseData() {
    try {
      return data == null || data.isBlank() ? null : json.readTree(data);
    } catch (JsonProcessingException broken) {
      throw new ConfException("the data isn't JSON: " + broken.getOriginalMessage());
    }
  }

  private ListenerConf chooseListener(Conf conf) {
    return conf.listeners().values().stream()
        .filter(JsonConnection::canReach)
        .min(
            Comparator.comparing((ListenerConf one) -> !Objects.equals(one.port(), port))
                .thenComparing(one -> one.tls() != null))
        .orElseThrow(() -> new ConfException("the conf has no JSON listener that call can use"));
  }

  /** The request's reply, or that of a login that was refused. */
  private JsonNode logInAndAsk(JsonConnection connection, @Nullable JsonNode payload)
      throws IOException {
    if (device != null) {
      JsonNode guest = json.createObjectNode().put("method", "guest").put("device", device);
      JsonNode login = ask(connection, Protocol.SESSION, Protocol.LOGIN, guest);
      if (!isSuccess(login)) {
        return login;
      }
    }
    return ask(connection, type, action, payload);
  }

  private static boolean isSuccess(JsonNode reply) {
    return reply.path("code").asInt() == 200;
  }

  private JsonNode ask(JsonConnection connection, int type, int action, @Nullable JsonNode payload)
      throws IOException {
    ObjectNode request = json.createObjectNode().put("type", type).put("action", action);
    connection.send(json.writeValueAsBytes(request.put("index", 1).set("data", payload)));
    while (true) {
      JsonNode message = json.readTree(connection.receive());
      if (message.has("code")) {
        return message;
      }
    }
  }
}
