package dev.tactus.core.config;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterConfTest {
  private static final String SECRET = "sixteen-letters!";

  @TempDir Path home;

  @Test
  void theLinkIsOnLoopbackUnlessTheConfSaysOtherwise() {
    assertThat(requireNonNull(withSecret(SECRET).cluster()).bind()).isEqualTo("127.0.0.1");
  }

  @Test
  void theConfThatPluginsSeeHasNoSecret() {
    assertThat(new Binder(home).describe(withSecret(SECRET)).toString())
        .contains("15890")
        .doesNotContain(SECRET);
  }

  @Test
  void aShortSecretIsRefusedWithoutBeingQuoted() {
    assertThatThrownBy(() -> withSecret("fifteen-letters"))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining("secret must have 16 or more characters")
        .hasMessageNotContaining("fifteen");
  }

  private Conf withSecret(String secret) {
    return new ConfReader(home, Map.of("SECRET", secret))
        .parse("cluster: {secret: ${SECRET}}", "test", List.of());
  }
}
