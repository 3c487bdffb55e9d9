package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.Admission;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.Profile;
import dev.tactus.lua.vm.ScriptError;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.Rounding;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The kind of room that {@code rooms/<name>.lua} describes, in one build of the scripts. */
final class LuaKind {
  /** The asset that is the build. */
  static final String SCRIPTS = "lua:scripts";

  private static final double SNAPSHOT_SECONDS = 5;

  /** A room checks this and the next too, but a mistake in a script should stop the boot. */
  private static final int LEAST_BUDGET = 32;

  private static final int MOST_REWIND_SECONDS = 2;

  private static final ObjectMapper STRICT =
      JsonMapper.builder()
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .build();

  /** Times are in seconds. */
  private record Declared(
      @Nullable Integer maxPlayers,
      int maxSpectators,
      int tickHertz,
      @Nullable Integer syncEvery,
      boolean privateRooms,
      boolean serverOnly,
      boolean unrecorded,
      boolean followsReloads,
      @Nullable Double keepSeat,
      @Nullable Double keepReservation,
      @Nullable Double keepEmpty,
      @Nullable Double snapshotEvery,
      @Nullable String reportTo,
      @Nullable List<String> matchBy,
      @Nullable Map<String, String> assets,
      @Nullable Map<String, Double> precision,
      @Nullable Integer budget,
      @Nullable Double rewind,
      @Nullable List<String> blended,
      List<String> hooks) {}

  private record Applicant(
      Player player,
      JsonNode join,
      JsonNode options,
      @JsonProperty("is_spectator") boolean isSpectator) {}

  private final LuaEnvironment environment;
  private final Profile profile;
  private final Scripts scripts;
  private final String name;
  private final Declared declared;
  private final Map<String, Rounding> precisions = new HashMap<>();
  private final Map<String, Functions.Results> mended = new ConcurrentHashMap<>();

  /** Used on the turn of the kind's own service. */
  private @Nullable ServiceRef admission;

  /** Runs the script, and throws if it is wrong. */
  LuaKind(LuaEnvironment environment, Profile profile, Scripts scripts, String name) {
    this.environment = environment;
    this.profile = profile;
    this.scripts = scripts;
    this.name = name;
    this.declared = read();
    if (declared.hooks().contains("save") != declared.hooks().contains("restore")) {
      throw mistake("save and restore go together");
    }
    if (declared.hooks().contains("weight") && declared.budget() == null) {
      throw mistake("weight needs a budget");
    }
    if (declared.tickHertz() == 0
        && (declared.hooks().contains("on_input") || declared.rewind() != null)) {
      throw mistake("on_input and rewind need a tick_hertz");
    }
    if (declared.rewind() == null
        ? declared.blended() != null
        : !(declared.rewind() > 0 && declared.rewind() <= MOST_REWIND_SECONDS)) {
      throw mistake("rewind must be over 0 and at most " + MOST_REWIND_SECONDS + " seconds");
    }
    if (budget().orElse(LEAST_BUDGET) < LEAST_BUDGET) {
      throw mistake("a budget has at least " + LEAST_BUDGET + " bytes");
    }
    Optional.ofNullable(declared.precision()).ifPresent(steps -> steps.forEach(this::addPrecision));
  }

  private void addPrecision(String field, double step) {
    try {
      precisions.put(field, Rounding.to(step));
    } catch (IllegalArgumentException bad) {
      throw mistake(field + ": " + bad.getMessage());
    }
  }

  private Declared read() {
    Vm.Owner reader =
        new FileEvaluator(environment.log, new CommonFunctions(environment, scripts)::define);
    try (Vm vm = new Vm(environment.library, profile, reader)) {
      return STRICT.treeToValue(
          Callback.entryOf(vm).runAtOnce("kinds", "describe", name).get(1, ObjectNode.class),
          Declared.class);
    } catch (UnrecognizedPropertyException unknown) {
      throw mistake(
          unknown.getPropertyName()
              + " is no setting; the settings are "
              + unknown.getKnownPropertyIds().stream()
                  .map(String::valueOf)
                  .filter(key -> !key.equals("hooks"))
                  .sorted()
                  .toList());
    } catch (JsonMappingException misfit) {
      throw mistake(misfit.getPath().get(0).getFieldName() + " has a value of the wrong type");
    } catch (JsonProcessingException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private ScriptError mistake(String what) {
    return new ScriptError("rooms/" + name + ".lua: " + what, "");
  }

  RoomType toRoomType(byte[] bundle) {
    try {
      RoomType type =
          RoomType.of(
                  name,
                  JsonNode.class,
                  (room, options) -> new LuaRoom(environment, this, room, options))
              .asset(SCRIPTS, bundle)
              .maxSpectators(declared.maxSpectators())
              .tickHertz(declared.tickHertz());
      Optional.ofNullable(declared.maxPlayers()).ifPresent(type::maxPlayers);
      Optional.ofNullable(declared.syncEvery()).ifPresent(type::syncEvery);
      Optional.ofNullable(declared.keepSeat()).map(Arguments::durationOf).ifPresent(type::keepSeat);
      Optional.ofNullable(declared.keepReservation())
          .map(Arguments::durationOf)
          .ifPresent(type::keepReservation);
      Optional.ofNullable(declared.keepEmpty())
          .map(Arguments::durationOf)
          .ifPresent(type::keepEmpty);
      Optional.ofNullable(declared.reportTo()).ifPresent(type::reportTo);
      Optional.ofNullable(declared.matchBy())
          .ifPresent(keys -> type.matchBy(JsonNode.class, options -> pick(keys, options)));
      Optional.ofNullable(declared.assets())
          .ifPresent(files -> files.forEach((asset, file) -> type.asset(asset, inFolder(file))));
      return withFlags(
          declared.hooks().contains("admit")
              ? type.admission(JsonNode.class, this::admit)
              : type.joinData(JsonNode.class));
    } catch (IllegalArgumentException outOfRange) {
      throw mistake(String.valueOf(outOfRange.getMessage()));
    }
  }

  private static List<JsonNode> pick(List<String> keys, @Nullable JsonNode options) {
    JsonNode none = JsonNodeFactory.instance.nullNode();
    return keys.stream()
        .map(key -> options != null && options.has(key) ? options.get(key) : none)
        .toList();
  }

  private RoomType withFlags(RoomType type) {
    if (declared.privateRooms()) {
      type.privateRooms();
    }
    if (declared.followsReloads()) {
      type.followsReloads();
    }
    if (declared.serverOnly()) {
      type.serverOnly();
    }
    return declared.unrecorded() ? type.unrecorded() : type;
  }

  private Path inFolder(String file) {
    Path path = scripts.folder().resolve(file).normalize();
    if (!path.startsWith(scripts.folder())) {
      throw new IllegalArgumentException("the asset " + file + " is outside script_dir");
    }
    return path;
  }

  private CompletionStage<JsonNode> admit(
      ServiceContext context, Admission.Applicant<JsonNode> applicant) {
    ServiceRef service = admission;
    if (service == null || !service.isAlive()) {
      LuaService.Start start = new LuaService.Start("admission " + name, Map.of());
      service =
          context.service(
              LuaService.launch(environment, context, environment.numberOf(scripts), start)
                  .handle());
      admission = service;
    }
    return service.call(
        "admit",
        new Applicant(
            applicant.player(),
            applicant.join(),
            applicant.options(JsonNode.class),
            applicant.isSpectator()),
        JsonNode.class);
  }

  /** The mended source and the name of the script at a path, if there is one. */
  Functions.@Nullable Results mendedScript(String path) {
    return scripts.find(path).map(file -> mended.computeIfAbsent(file, this::mend)).orElse(null);
  }

  private Functions.Results mend(String file) {
    return new Functions.Results(Packed.of(ScriptMender.mend(scripts.source(file)), file));
  }

  String name() {
    return name;
  }

  Scripts scripts() {
    return scripts;
  }

  Profile profile() {
    return profile;
  }

  Map<String, Rounding> precisions() {
    return precisions;
  }

  Optional<Integer> budget() {
    return Optional.ofNullable(declared.budget());
  }

  Optional<Duration> rewind() {
    return Optional.ofNullable(declared.rewind()).map(Arguments::durationOf);
  }

  String[] blended() {
    return requireNonNullElse(declared.blended(), List.<String>of()).toArray(String[]::new);
  }

  Duration snapshotEvery() {
    return Arguments.durationOf(requireNonNullElse(declared.snapshotEvery(), SNAPSHOT_SECONDS));
  }
}
