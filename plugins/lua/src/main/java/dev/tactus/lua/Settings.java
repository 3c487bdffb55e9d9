package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.Secret;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.Profile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The section {@code plugins.lua}. */
record Settings(
    Path scriptDir,
    boolean exitOnBootError,
    Duration maxRunTime,
    long maxMemoryBytes,
    long gcWarnBytes,
    Allow allow,
    @Nullable ObjectNode settings,
    @Secret Map<String, String> secrets,
    Map<String, String> env) {

  private static final Pattern LITERAL =
      Pattern.compile("true|false|-?(0|[1-9]\\d{0,17})(\\.\\d+)?");

  record Allow(
      boolean files,
      @JsonProperty("native") boolean nativeCode,
      boolean java,
      boolean exit,
      boolean sockets) {
    static final Allow ALL = new Allow(true, true, false, true, true);
    static final Allow NOTHING = new Allow(false, false, false, false, false);
  }

  Settings {
    if (maxRunTime.isZero()) {
      throw new IllegalArgumentException("max_run_time must be more than 0");
    }
    if (maxMemoryBytes < 1 << 20) {
      throw new IllegalArgumentException("max_memory_bytes must be 1048576 or more");
    }
    settings =
        (ObjectNode) typed(requireNonNullElse(settings, JsonNodeFactory.instance.objectNode()));
  }

  /** Turns text into numbers and booleans, since scripts declare no types for their settings. */
  private static JsonNode typed(JsonNode value) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (value.isObject()) {
      ObjectNode section = nodes.objectNode();
      value.forEachEntry((key, inner) -> section.set(key, typed(inner)));
      return section;
    } else if (value.isArray()) {
      return nodes.arrayNode().addAll(value.valueStream().map(Settings::typed).toList());
    }
    return value.isTextual() && LITERAL.matcher(value.textValue()).matches()
        ? TextFunctions.parse(value.textValue().getBytes(UTF_8))
        : value;
  }

  Profile forServices() {
    return profile(allow, false);
  }

  /** Rooms get none of the {@code allow} rights, since those would break replays. */
  Profile forRooms() {
    return profile(Allow.NOTHING, true);
  }

  private Profile profile(Allow allowed, boolean isRoom) {
    return new Profile(
        Packed.of(
            Map.of(
                "allow", allowed,
                "is_room", isRoom,
                "has_scripts", true,
                "max_memory_bytes", maxMemoryBytes,
                "gc_warn_bytes", gcWarnBytes,
                "path", "?.lua;?/init.lua;lualib/?.lua;lualib/?/init.lua;framework/?.lua",
                "service_path", "?.lua;?/init.lua;service/?.lua;service/?/init.lua")),
        maxRunTime,
        allowed.java());
  }
}
