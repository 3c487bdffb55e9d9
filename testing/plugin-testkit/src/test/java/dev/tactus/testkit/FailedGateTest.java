package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LOGIN;
import static java.util.concurrent.CompletableFuture.completedStage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Verdict;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.spi.Platform;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of a login gate when its service ends. */
class FailedGateTest extends PlayersFixture {
  private final ServiceProvider bans =
      plugin ->
          List.of(
              onDemand("gate", this::openGate),
              atBoot(
                  "main",
                  context -> {
                    main = context;
                    context.launch("gate");
                  }));

  private ServiceContext main;
  private ServiceContext gate;
  private Platform platform;
  private boolean isBroken;

  private void openGate(ServiceContext context) {
    gate = context;
    context.players().gate(login -> completedStage(Verdict.refuse("banned", "No.")));
    if (isBroken) {
      bug();
    }
  }

  @BeforeEach
  void startWithAGate() {
    builder.plugin("bans", bans);
    startWith(game -> platform = game.plugin().platform());
    assertThat(tryLogin()).isEqualTo("403 banned");
  }

  private String tryLogin() {
    node.settle();
    return connect().attempt(LOGIN, guest("ann"));
  }

  @Test
  void aKilledServicesGateKeepsPlayersOutUntilAReloadSucceeds() {
    platform.node().services().kill(gate.handle());
    assertThat(tryLogin()).isEqualTo("503 gone");
    assertThat(logged("Logins are refused")).singleElement().asString().contains("bans/gate");

    isBroken = true;
    assertThatThrownBy(() -> node.reload("bans", bans)).hasMessageContaining("a bug");
    assertThat(tryLogin()).isEqualTo("503 gone");

    isBroken = false;
    node.reload("bans", bans);
    assertThat(tryLogin()).isEqualTo("403 banned");
  }

  @Test
  void aGateGoesWithAServiceThatExitsButNotWithOneThatFails() {
    gate.post(gate::exit);
    assertThat(tryLogin()).isEqualTo("200");

    isBroken = true;
    main.post(() -> main.launch("gate"));
    assertThat(tryLogin()).isEqualTo("503 gone");

    isBroken = false;
    main.post(() -> main.launch("gate"));
    assertThat(tryLogin()).as("its successor decides").isEqualTo("403 banned");
  }

  @Test
  void disablingThePluginLetsPlayersIn() {
    platform.node().services().kill(gate.handle());
    node.settle();
    platform.plugins().setEnabled("bans", false);

    assertThat(tryLogin()).isEqualTo("200");
  }
}
