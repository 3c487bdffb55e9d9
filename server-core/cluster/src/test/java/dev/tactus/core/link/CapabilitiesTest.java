package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Simulation;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapabilitiesTest {
  @ParameterizedTest
  @CsvSource({"gate, true", "game, false"})
  void aLostLoginGateKeepsPlayersOutForAsLongAsNoGameNodeIsUp(String role, boolean isAwaited) {
    Simulation clock = new Simulation();
    Mesh mesh =
        LoneMesh.on(
            clock,
            "server.roles=[mgr, " + role + "]",
            "cluster={port: 1, secret: the secret of this cluster}");
    Capabilities capabilities = new Capabilities(mesh);
    capabilities.advertise(Capability.LOGIN_GATE, "bans", 1, true);
    capabilities.onDown(mesh.nodes.describeAll().get(0));

    clock.advance(Duration.ofSeconds(59));
    assertThat(capabilities.namesOf(Capability.LOGIN_GATE)).containsExactly("bans");
    clock.advance(Duration.ofHours(1));
    assertThat(capabilities.isAwaited(Capability.LOGIN_GATE, "bans")).isEqualTo(isAwaited);
  }
}
