package dev.tactus.core.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Merges the defaults, the operator's file and the {@code --set} flags, in that order. */
public final class ConfReader {
  private final Path home;
  private final Placeholders placeholders;

  public ConfReader(Path home, Map<String, String> environment) {
    this.home = home;
    this.placeholders = new Placeholders(environment);
  }

  /** Reads {@code file}, or {@code conf/server.yaml} if it is null and that exists. */
  public Conf read(@Nullable Path file, List<String> overrides) {
    Path chosen = fileOrDefault(file);
    if (file == null && Files.notExists(chosen)) {
      return parse("", "the conf", overrides);
    }
    try (InputStream yaml = Files.newInputStream(chosen)) {
      return parse(YamlTree.text(yaml, chosen.toString()), chosen.toString(), overrides);
    } catch (NoSuchFileException missing) {
      throw new ConfException("there is no conf file " + chosen);
    } catch (IOException unreadable) {
      throw new ConfException("cannot read " + chosen + ": " + unreadable);
    }
  }

  public Path fileOrDefault(@Nullable Path file) {
    return requireNonNullElse(file, home.resolve("conf/server.yaml"));
  }

  public Conf parse(String yaml, String source, List<String> overrides) {
    ObjectNode given = YamlTree.readKeys(Placeholders.hide(yaml), source);
    ObjectNode defaults = defaults();
    if (given.get("listeners") instanceof ObjectNode listeners && !listeners.isEmpty()) {
      // The given listeners replace the default ones, but an empty "tcp:" keeps the default of that
      // name.
      defaults.withObjectProperty("listeners").retain(emptyKeys(listeners));
    }
    ObjectNode tree = YamlTree.merge(defaults, given);
    for (String override : overrides) {
      tree = YamlTree.merge(tree, parseOverride(override));
    }
    return new Binder(home).bind(placeholders.fill(tree, ""), Conf.class, "");
  }

  private static List<String> emptyKeys(ObjectNode section) {
    return section.properties().stream()
        .filter(entry -> entry.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static ObjectNode defaults() {
    int cores = Runtime.getRuntime().availableProcessors();
    try (InputStream yaml = requireNonNull(ConfReader.class.getResourceAsStream("conf.yaml"))) {
      return YamlTree.readKeys(yaml, "the default conf")
          .put("loop_threads", Math.max(1, cores / 2))
          .put("worker_threads", Math.max(2, cores));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private static ObjectNode parseOverride(String override) {
    String[] keyAndValue = override.split("=", 2);
    if (keyAndValue.length < 2 || keyAndValue[0].isBlank()) {
      throw new ConfException("--set takes KEY=VALUE, not '" + override + "'");
    }
    String text = Placeholders.hide(keyAndValue[1]);
    JsonNode value =
        text.startsWith("[") || text.startsWith("{")
            ? YamlTree.read(text, "--set " + keyAndValue[0])
            : TextNode.valueOf(text);
    String[] path = keyAndValue[0].strip().split("\\.", -1);
    for (int i = path.length - 1; i >= 0; i--) {
      value = JsonNodeFactory.instance.objectNode().set(path[i], value);
    }
    return (ObjectNode) value;
  }
}
