package dev.tactus.core.plugin;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plugin's section of the conf, over its {@code defaults.yaml}. */
final class PluginSettings {
  private static final String ENABLED = "enabled";

  private final String key;
  private final Binder binder;
  private final ObjectNode defaults;
  private final ObjectNode given;
  private volatile boolean bound;

  PluginSettings(String id, Conf conf, Path home, @Nullable InputStream defaultsYaml)
      throws IOException {
    this.key = "plugins." + id;
    this.binder = new Binder(home);
    this.given =
        conf.plugins().get(id) instanceof ObjectNode section
            ? section
            : conf.plugins().objectNode();
    try {
      this.defaults =
          defaultsYaml == null
              ? given.objectNode()
              : YamlTree.readKeys(defaultsYaml, "defaults.yaml");
    } catch (ConfException broken) {
      throw new PluginFault("its " + broken.getMessage());
    }
  }

  static boolean isEnabled(String id, Conf conf, Path home) {
    JsonNode value = conf.plugins().path(id).path(ENABLED);
    return value.isMissingNode()
        || value.isNull()
        || new Binder(home).bind(value, Boolean.class, "plugins." + id + "." + ENABLED);
  }

  <T> T bind(Class<T> type) {
    bound = true;
    try {
      return binder.bind(YamlTree.merge(defaults, given).without(ENABLED), type, key, ENABLED);
    } catch (ConfException wrong) {
      if (given.properties().stream().allMatch(entry -> entry.getKey().equals(ENABLED))) {
        throw new PluginFault("its defaults.yaml won't do: " + wrong.getMessage());
      }
      throw wrong;
    }
  }

  /** For a plugin that reads no settings, or reads them late: only its defaults name its keys. */
  void checkKeysUnlessBound() {
    if (bound) {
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
