package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.admin.AdminCommand;
import dev.tactus.spi.admin.PlayerControl;
import dev.tactus.spi.admin.RecordControl;
import dev.tactus.spi.admin.ServiceControl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Crosses the limits on logins, boots and operators' orders in docs/reference/limits.md. */
class NodeLimitsTest extends AdminFixture {

  private static final class Endless implements AdminCommand {
    @Override
    public String name() {
      return "wait";
    }

    @Override
    public String usage() {
      return "";
    }

    @Override
    public String description() {
      return "Never ends.";
    }

    @Override
    public CompletionStage<?> run(ServiceContext context, List<String> arguments) {
      return new CompletableFuture<>();
    }
  }

  private Reply loginFrom(String client) {
    return node.connect()
        .request(1001, 2, Map.of("method", "guest", "device", "d".repeat(16), "client", client));
  }

  @Test
  void aKeyAndAClientsNameHaveALength() {
    start();
    TestClient ann = login("ann");
    ann.joinOrCreate("game");

    assertThat(ann.request(1003, ADD, 1, "k".repeat(128)).code()).isEqualTo(200);
    assertThat(refusal(ann.request(1003, ADD, 1, "k".repeat(129)))).isEqualTo("400 bad_envelope");
    assertThat(loginFrom("c".repeat(256)).code()).isEqualTo(200);
    assertThat(refusal(loginFrom("c".repeat(257)))).isEqualTo("400 bad_data");
  }

  @ParameterizedTest
  @CsvSource({"167, 200", "169, 401"})
  void aTokenOutlivesARestartForAWeekAfterItsLogin(int hoursOnline, int code) {
    start();
    TestClient ann = login("ann");
    node.stall(Duration.ofHours(hoursOnline));
    node.restart();

    assertThat(ann.resume().code()).isEqualTo(code);
  }

  @Test
  void anOperatorsTextsAndBansHaveALength() {
    start();
    PlayerControl players = control().players();
    Player ann = login("ann").player();
    String tooLong = "x".repeat(501);

    assertThat(
            Stream.of(
                players.find(tooLong),
                players.kick(ann, tooLong),
                players.ban(ann, tooLong, Optional.empty()),
                players.ban(ann, "", Optional.of(Duration.ofDays(36_501)))))
        .map(this::refusalOf)
        .containsOnly("400 bad_data");
    assertThat(done(players.kick(ann, "x".repeat(500)))).isTrue();
  }

  @Test
  void twoRecordsAreVerifiedAtOnce() throws IOException {
    start();
    login("ann").joinOrCreate("game").request(FINISH, null);
    node.advance(seconds(1));
    RecordControl records = control().records();
    String name = records.list("", 0, 1).get(0).name();
    records.verify(name);
    records.verify(name);

    assertThat(refusalOf(records.verify(name))).isEqualTo("503 overloaded");
    node.settle();
    assertThat(done(records.verify(name)).same()).isTrue();
  }

  @Test
  void aPluginsCommandHasAMinute() {
    builder.plugin("slow", new Endless());
    start();
    CompletionStage<?> run = control().run("wait", List.of());

    node.advance(seconds(59));
    assertThat(run).isNotDone();
    node.advance(seconds(2));
    assertThat(run).isDone();
    assertThat(refusalOf(run)).isEqualTo("504 timeout");
  }

  @Test
  void aPluginHoldsTheBootForAMinute() {
    assertThatThrownBy(() -> startWith(main -> platform.holdBoot(new CompletableFuture<>())))
        .hasMessageContaining("the plugin game wasn't ready within a minute");
  }

  @Test
  void aKillWaitsFiveSecondsForAServiceThatIsInOneCallback() {
    AtomicReference<ServiceContext> main = new AtomicReference<>();
    startWith(main::set);
    long handle = main.get().handle();
    ServiceControl services = control().services();

    // The clock moves inside the callback, so the rest of the node runs while that lasts.
    main.get()
        .post(
            () -> {
              note(services.kill(handle));
              node.advance(ms(4999));
              seen.add("4,999 ms");
              node.advance(ms(1));
              seen.add("returns");
            });
    node.settle();

    assertThat(seen).containsExactly("4,999 ms", "504 timeout", "returns");
    assertThat(refusalOf(services.inspect(handle))).isEqualTo("404 no_service");
  }
}
