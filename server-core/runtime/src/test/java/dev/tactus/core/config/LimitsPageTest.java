package dev.tactus.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the table of docs/reference/limits.md true to the tests and the conf. */
class LimitsPageTest {
  private static final Path HOME = Path.of(System.getProperty("tactus.home"));
  private static final Pattern TEST = Pattern.compile("`(\\w+)\\.(\\w+)`");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  private record Row(String limit, String key, String usual, String tests) {}

  private static List<Row> rows() throws IOException {
    return Files.readAllLines(HOME.resolve("docs/reference/limits.md")).stream()
        .filter(line -> line.startsWith("| ") && !line.startsWith("| **"))
        .skip(2)
        .map(line -> line.split(" ?\\| ?", -1))
        .map(cells -> new Row(cells[1], cells[2], cells[3], cells[5]))
        .toList();
  }

  /** Each {@code key=default} that the table gives as the conf would have it. */
  private static List<String> statedDefaults() throws IOException {
    return rows().stream()
        .filter(row -> CODE.matcher(row.key()).matches() && CODE.matcher(row.usual()).matches())
        .map(row -> (row.key() + "=" + row.usual()).replace("`", ""))
        .toList();
  }

  private static List<Path> foldersIn(Path parent) throws IOException {
    try (Stream<Path> entries = Files.list(parent)) {
      return entries.filter(Files::isDirectory).toList();
    }
  }

  private static List<Path> sources() throws IOException {
    List<Path> modules = new ArrayList<>(foldersIn(HOME));
    for (String parent : List.of("plugins", "server-core", "testing")) {
      modules.addAll(foldersIn(HOME.resolve(parent)));
    }
    List<Path> sources = new ArrayList<>();
    for (Path module : modules) {
      if (Files.isDirectory(module.resolve("src"))) {
        try (Stream<Path> tree = Files.walk(module.resolve("src"))) {
          tree.forEach(sources::add);
        }
      }
    }
    return sources;
  }

  /** A conf that spells out the shipped plugins' defaults. */
  private static String pluginDefaults() throws IOException {
    StringBuilder yaml = new StringBuilder("plugins:\n");
    for (Path plugin : foldersIn(HOME.resolve("plugins"))) {
      Path defaults = plugin.resolve("src/main/resources/defaults.yaml");
      if (Files.exists(defaults)) {
        yaml.append("  " + plugin.getFileName() + ":\n")
            .append(Files.readString(defaults).indent(4));
      }
    }
    return yaml.toString();
  }

  /**
   * The keys that are limits by their names: those under {@code limits}, and each {@code max_*}.
   */
  private static Stream<String> limitKeys(String key, JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .flatMap(
              child ->
                  limitKeys(key + (key.isEmpty() ? "" : ".") + child.getKey(), child.getValue()));
    }
    return key.startsWith("limits.") || key.contains(".max_") ? Stream.of(key) : Stream.empty();
  }

  private static Conf parse(String yaml, String... overrides) {
    return new ConfReader(HOME, Map.of()).parse(yaml, "defaults", List.of(overrides));
  }

  @Test
  void eachRowNamesTestsThatExist() throws IOException {
    List<Path> sources = sources();
    List<String> missing = new ArrayList<>();
    for (Row row : rows()) {
      assertThat(row.tests()).as(row.limit()).containsPattern(TEST);
      for (Matcher test = TEST.matcher(row.tests()); test.find(); ) {
        if (!declares(sources, test.group(1), test.group(2))) {
          missing.add(test.group());
        }
      }
    }

    assertThat(missing)
        .as("tests that docs/reference/limits.md names, and no source has")
        .isEmpty();
  }

  private static boolean declares(List<Path> sources, String type, String method)
      throws IOException {
    for (Path source : sources) {
      if (source.endsWith(type + ".java")
          && Files.readString(source).contains("void " + method + "(")) {
        return true;
      }
    }
    return false;
  }

  @Test
  void settingAKeyToItsStatedDefaultChangesNothing() throws IOException {
    String yaml = pluginDefaults();
    Conf usual = parse(yaml);

    assertThat(statedDefaults())
        .isNotEmpty()
        .filteredOn(setting -> !parse(yaml, setting).equals(usual))
        .isEmpty();
  }

  @Test
  void everyLimitOfTheConfHasARow() throws IOException {
    Conf conf = parse(pluginDefaults());
    ObjectNode described = new Binder(HOME).describe(conf);
    described.set("plugins", conf.plugins());
    List<String> keys = limitKeys("", described).toList();

    assertThat(keys).contains("limits.mailbox", "plugins.lua.max_memory_bytes");
    assertThat(statedDefaults())
        .map(setting -> setting.substring(0, setting.indexOf('=')))
        .containsAll(keys);
  }
}
