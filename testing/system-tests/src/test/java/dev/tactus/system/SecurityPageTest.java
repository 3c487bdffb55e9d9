package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.config.YamlTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/reference/security.md says of the shipped defaults, and of its own evidence. */
class SecurityPageTest {
  private static final Pattern CITATION = Pattern.compile("`(\\w+(?:Test|Checks))\\.([a-z]\\w+)`");
  private static final List<String> MODULES = List.of("plugins", "server-core", "testing");

  @ParameterizedTest
  @CsvSource({
    "console,/bind,127.0.0.1",
    "recorder,/server/enabled,false",
    "recorder,/server/bind,127.0.0.1"
  })
  void shippedPluginsOpenNoPortToOtherMachines(String plugin, String key, String value)
      throws IOException {
    try (JarFile jar =
        new JarFile(TactusCommand.HOME.resolve("plugins-dist/" + plugin + ".jar").toFile())) {
      JsonNode defaults =
          YamlTree.readKeys(jar.getInputStream(jar.getEntry("defaults.yaml")), plugin);
      assertThat(defaults.at(key).asText()).isEqualTo(value);
    }
  }

  @Test
  void everyTestThatThePageCitesExists() throws IOException {
    String page = Files.readString(TactusCommand.HOME.resolve("docs/reference/security.md"));
    List<Path> sources = new ArrayList<>();
    for (String module : MODULES) {
      try (Stream<Path> files = Files.walk(TactusCommand.HOME.resolve(module))) {
        files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
      }
    }
    List<MatchResult> citations = CITATION.matcher(page).results().toList();
    assertThat(citations).isNotEmpty();
    for (MatchResult citation : citations) {
      assertThat(sources.stream().filter(file -> file.endsWith(citation.group(1) + ".java")))
          .as(citation.group())
          .anySatisfy(
              file -> assertThat(file).content().contains("void " + citation.group(2) + "("));
    }
  }
}
