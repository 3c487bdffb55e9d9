package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.YamlTree;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every key that a release has had still works, and every key of today's is in a release's conf.
 */
class ReleasedConfTest {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "auth", "auth.Settings",
          "codec-json", "codec.json.JsonCodec$Settings",
          "codec-protobuf", "codec.protobuf.ProtobufCodec$Settings",
          "console", "console.Settings",
          "example-guess", "example.guess.GuessPlugin$Settings",
          "lua", "lua.Settings",
          "matchmaker", "matchmaker.Settings",
          "recorder", "recorder.Settings",
          "redis", "redis.Settings",
          "store-sqlite", "store.sqlite.SqliteStore$Settings");

  @Test
  void eachIsValid(@TempDir Path folder) throws Exception {
    SelfSigned tls = SelfSigned.in(folder);
    Map<String, String> environment =
        Map.of("CERT", "" + tls.certificate(), "KEY", "" + tls.key(), "FOLDER", "" + folder);
    for (Path conf : confs()) {
      // The conf names its scripts by the path that they had in its release.
      String scripts = "plugins.lua.script_dir=" + conf.resolveSibling("scripts");
      List<String> check = List.of("check", "--conf", conf.toString(), "--set", scripts);
      TactusCommand.Result result = new TactusCommand(folder, environment, check).finish();
      assertThat(result.out())
          .as(result.err())
          .contains("The conf is valid.")
          .doesNotContain("disabled");
    }
  }

  @Test
  void togetherTheyUseEveryKey() throws Exception {
    assertThat(
            Stream.concat(
                withSettings("plugins"), withSettings("examples").map("example-"::concat)))
        .containsExactlyInAnyOrderElementsOf(SETTINGS.keySet());
    List<JsonNode> confs = new ArrayList<>();
    Path next = confs().get(0).getParent().resolveSibling("next.yaml");
    for (Path conf : Stream.concat(confs().stream(), Stream.of(next)).toList()) {
      try (InputStream yaml = Files.newInputStream(conf)) {
        confs.add(YamlTree.readKeys(yaml, conf.toString()));
      }
    }

    List<String> missing = missing("", typeOf(Conf.class), confs);
    for (Map.Entry<String, String> plugin : SETTINGS.entrySet()) {
      String key = "/plugins/" + plugin.getKey();
      JavaType type = typeOf(Class.forName("dev.tactus." + plugin.getValue()));
      missing.addAll(missing(key, type, confs.stream().map(conf -> conf.at(key)).toList()));
    }
    assertThat(missing).as("the keys to add to released/next.yaml").isEmpty();
  }

  private static Stream<String> withSettings(String parent) {
    return Stream.of(TactusCommand.HOME.resolve(parent).toFile().listFiles())
        .filter(plugin -> new File(plugin, "src/main/resources/defaults.yaml").exists())
        .map(File::getName);
  }

  /** The keys of {@code type} that none of {@code sections} has. */
  private static List<String> missing(String path, JavaType type, List<JsonNode> sections) {
    List<String> missing = new ArrayList<>();
    if (sections.stream().allMatch(JsonNode::isMissingNode)) {
      missing.add(path);
    } else if (type.isContainerType()) {
      List<JsonNode> entries = sections.stream().flatMap(JsonNode::valueStream).toList();
      missing.addAll(missing(path + "/*", type.getContentType(), entries));
    } else if (type.isRecordType()) {
      for (RecordComponent part : type.getRawClass().getRecordComponents()) {
        String key = keyOf(part);
        List<JsonNode> values = sections.stream().map(section -> section.path(key)).toList();
        missing.addAll(missing(path + "/" + key, typeOf(part.getGenericType()), values));
      }
    }
    return missing;
  }

  private static String keyOf(RecordComponent part) {
    JsonProperty renamed = part.getAccessor().getAnnotation(JsonProperty.class);
    return renamed != null
        ? renamed.value()
        : PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(part.getName());
  }

  private static JavaType typeOf(java.lang.reflect.Type type) {
    return TypeFactory.defaultInstance().constructType(type);
  }

  private static List<Path> confs() throws IOException {
    return Release.all().stream().map(release -> release.file("server.yaml")).toList();
  }
}
