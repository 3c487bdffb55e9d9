package dev.tactus.lua;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** A node with scripts that a test writes. Its loader runs whatever {@link #eval} sends it. */
abstract class LuaFixture {
  private static final String LOADER =
      """
      tactus, skynet = require "tactus", require "skynet.manager"
      tactus.public_route(7, 1, function(request)
        return { value = assert(load(request.data.code, "=test"))() }
      end)
      """;

  @TempDir Path scripts;
  final TestNode.Builder builder = TestNode.builder().plugin("lua", LuaPlugin.class);
  TestNode node;

  private final ch.qos.logback.classic.Logger root =
      (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeEach
  void listen() {
    log.start();
    root.addAppender(log);
    script("framework/loader.lua", LOADER);
  }

  @AfterEach
  void stop() {
    root.detachAppender(log);
    if (node != null) {
      node.close();
    }
  }

  void script(String path, String source) {
    try {
      Files.createDirectories(scripts.resolve(path).getParent());
      Files.writeString(scripts.resolve(path), source);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void start() {
    node = builder.set("plugins.lua.script_dir", scripts.toString()).start();
  }

  Reply attempt(String code) {
    if (node == null) {
      start();
    }
    return node.connect().request(7, 1, Map.of("code", code));
  }

  /** What the code returns: text as it is, and anything else as JSON. */
  String eval(String code) {
    JsonNode value = attempt(code).data(JsonNode.class).path("value");
    return value.isTextual() ? value.textValue() : value.toString();
  }

  /** Each line that has {@code part}, with its error and that error's stack. */
  List<String> logged(String part) {
    return log.list.stream()
        .map(
            event ->
                event.getFormattedMessage()
                    + (event.getThrowableProxy() == null
                        ? ""
                        : ThrowableProxyUtil.asString(event.getThrowableProxy())))
        .filter(line -> line.contains(part))
        .toList();
  }
}
