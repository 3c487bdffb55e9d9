package dev.tactus.core.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.config.Binder;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.config.YamlTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plugin's section of the conf, over its {@code defaults.yaml}. */
final class PluginSettings {
  private static final String ENABLED = "enabled";

  private final String key;
  private final Binder binder;
  private final ObjectNode defaults;
  private final ObjectNode given;
  private final Set<Class<?>> bound = ConcurrentHashMap.newKeySet();
  private final Map<Class<?>, Object> read = new ConcurrentHashMap<>();

  /** If a match's settings are {@code recorded}, the conf supplies only the secrets. */
  PluginSettings(
      String id, Conf conf, Path home, @Nullable InputStream defaultsYaml, String recorded)
      throws IOException {
    this.key = "plugins." + id;
    this.binder = new Binder(home);
    ObjectNode current = sectionOf(id, conf);
    this.given =
        recorded.isEmpty()
            ? current
            : (ObjectNode) fillBlanks(new ObjectMapper().readTree(recorded), current);
    this.defaults = defaultsYaml == null ? given.objectNode() : readDefaults(defaultsYaml);
  }

  /** A copy of the plugin's section of the conf, without {@code enabled}. */
  static ObjectNode sectionOf(String id, Conf conf) {
    return conf.plugins().get(id) instanceof ObjectNode section
        ? section.deepCopy().without(ENABLED)
        : conf.plugins().objectNode();
  }

  private static ObjectNode readDefaults(InputStream yaml) throws IOException {
    try {
      return YamlTree.readKeys(yaml, "defaults.yaml");
    } catch (ConfException broken) {
      throw new PluginFault("its " + broken.getMessage());
    }
  }

  static boolean isOnByDefault(InputStream defaultsYaml) throws IOException {
    return readDefaults(defaultsYaml).path(ENABLED).asBoolean(true);
  }

  private static JsonNode fillBlanks(JsonNode recorded, JsonNode current) {
    if (recorded instanceof ObjectNode section) {
      section
          .properties()
          .forEach(key -> key.setValue(fillBlanks(key.getValue(), current.path(key.getKey()))));
    } else if (recorded instanceof ArrayNode items) {
      IntStream.range(0, items.size())
          .forEach(i -> items.set(i, fillBlanks(items.get(i), current.path(i))));
    }
    return recorded.isNull() && !current.isMissingNode() ? current : recorded;
  }

  /**
   * The settings to put in a record. Empty until the plugin has bound a type, since only that says
   * which are secret.
   */
  String withoutSecrets() {
    return withoutSecrets(YamlTree.merge(defaults, given));
  }

  /** As {@link #withoutSecrets()}, with no defaults. */
  String givenWithoutSecrets() {
    return withoutSecrets(given);
  }

  private String withoutSecrets(ObjectNode settings) {
    ObjectNode all = settings.deepCopy().without(ENABLED);
    bound.forEach(type -> binder.blankSecrets(all, type));
    return bound.isEmpty() ? "" : all.toString();
  }

  /** The settings that the plugin has read, typed, and with no secrets. */
  ObjectNode describe() {
    ObjectNode all = given.objectNode();
    read.values().stream()
        .filter(Record.class::isInstance)
        .forEach(settings -> all.setAll(binder.describe(settings)));
    return all;
  }

  /** The conf's {@code enabled} for a plugin, if it has one. */
  static Optional<Boolean> enabled(String id, Installation installation) {
    JsonNode value = installation.conf().plugins().path(id).path(ENABLED);
    return (value.isMissingNode() || value.isNull())
        ? Optional.empty()
        : Optional.of(
            new Binder(installation.home())
                .bind(value, Boolean.class, "plugins." + id + "." + ENABLED));
  }

  <T> T bind(Class<T> type) {
    bound.add(type);
    try {
      T settings =
          binder.bind(YamlTree.merge(defaults, given).without(ENABLED), type, key, ENABLED);
      read.put(type, settings);
      return settings;
    } catch (ConfException wrong) {
      if (given.isEmpty()) {
        throw new PluginFault("its defaults.yaml won't do: " + wrong.getMessage());
      }
      throw wrong;
    }
  }

  /** Checks keys against {@code defaults.yaml}, for a plugin that binds them late or never. */
  void checkKeysUnlessBound() {
    if (!bound.isEmpty()) {
      return;
    }
    Set<String> known = new HashSet<>(Set.of(ENABLED));
    defaults.fieldNames().forEachRemaining(known::add);
    for (Map.Entry<String, JsonNode> entry : given.properties()) {
      if (!known.contains(entry.getKey())) {
        throw Spelling.unknownKey(key, entry.getKey(), known);
      }
    }
  }
}
