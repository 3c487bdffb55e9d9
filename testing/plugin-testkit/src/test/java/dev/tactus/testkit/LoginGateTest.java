package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LOGIN;
import static dev.tactus.testkit.RawClient.RESUME;
import static dev.tactus.testkit.RawClient.SESSION;
import static dev.tactus.testkit.RawClient.outcome;
import static java.util.concurrent.CompletableFuture.completedStage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Connection;
import dev.tactus.api.Login;
import dev.tactus.api.Verdict;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.auth.Authenticator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoginGateTest extends PlayersFixture {
  private static final Verdict BANNED = Verdict.refuse("banned", "You are banned.");

  private final List<Login> asked = new ArrayList<>();
  private Supplier<CompletionStage<Verdict>> verdict = () -> completedStage(Verdict.ALLOW);

  /** A way in that a third party might bring. */
  private static final class Badge implements Authenticator {
    private record Shown(String number) {}

    @Override
    public String method() {
      return "badge";
    }

    @Override
    public CompletionStage<Identity> authenticate(ServiceContext context, Attempt attempt) {
      return completedStage(
          new Identity("office", attempt.data(Shown.class).number(), Map.of("floor", 3)));
    }
  }

  @BeforeEach
  void startWithAGate() {
    builder.plugin("badges", new Badge());
    startWith(
        game ->
            game.players()
                .gate(
                    login -> {
                      asked.add(login);
                      return verdict.get();
                    }));
  }

  @Test
  void aGateSeesWhoLogsInAndHow() {
    Seat seat = enter(LOGIN, Map.of("method", "badge", "number", "12", "client", "1.4"));

    Connection from = new Connection(1, "test", "127.0.0.1");
    assertThat(asked)
        .containsExactly(new Login(seat.player(), "office", "12", Map.of("floor", 3), "1.4", from));
  }

  @Test
  void aRefusedLoginLeavesTheLiveSessionAndItsTokenAlone() {
    Seat ann = login("ann");
    verdict = () -> completedStage(BANNED);

    assertThat(connect().attempt(LOGIN, guest("ann"))).isEqualTo("403 banned");
    assertThat(who(ann.client())).isEqualTo(ann.player().id());
    verdict = () -> completedStage(Verdict.ALLOW);
    node.restart();
    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo("200");
  }

  @Test
  void everyGateMustAgree() {
    inGame(game -> game.players().gate(login -> completedStage(BANNED)));

    assertThat(connect().attempt(LOGIN, guest("ann"))).isEqualTo("403 banned");
    assertThat(asked).hasSize(1);
    assertThat(seen).isEmpty();
  }

  @Test
  void aGateThatThrowsKeepsPlayersOut() {
    verdict =
        () -> {
          throw new IllegalStateException("a bug");
        };

    assertThat(connect().attempt(LOGIN, guest("ann"))).isEqualTo("500 internal_error");
    assertThat(seen).isEmpty();
  }

  @Test
  void aLoginThatTimesOutIsNotLetInLater() {
    RawClient client = connect();
    CompletableFuture<Verdict> held = holdLogin(client);
    node.advance(Duration.ofSeconds(10));
    allow(held);

    assertThat(outcome(client.answer(1).orElseThrow())).isEqualTo("504 timeout");
    assertThat(who(client)).isEqualTo("401 login_required");
  }

  @Test
  void aLoginWhoseConnectionHasClosedReplacesNobody() {
    Seat ann = login("ann");
    RawClient second = connect();
    CompletableFuture<Verdict> held = holdLogin(second);
    second.hangUp();
    allow(held);

    assertThat(who(ann.client())).isEqualTo(ann.player().id());
    node.restart();
    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo("200");
  }

  @Test
  void aKickAlsoStopsALoginThatTheGateWasAskedAboutBeforeTheBan() {
    RawClient client = connect();
    CompletableFuture<Verdict> held = holdLogin(client);
    inGame(game -> game.players().kick(asked.get(0).player(), "banned"));
    allow(held);

    assertThat(outcome(client.answer(1).orElseThrow())).isEqualTo("403 banned");
    assertThat(seen).isEmpty();
  }

  @Test
  void onlyAResumeAfterARestartMeetsTheGateAgain() {
    Seat ann = enter(LOGIN, with(guest("ann"), "client", "1.4"));
    verdict = () -> completedStage(BANNED);
    Seat back = enter(RESUME, ann.resumeAfter(0));
    node.restart();

    assertThat(connect().attempt(RESUME, back.resumeAfter(0))).isEqualTo("403 banned");
    assertThat(asked).map(Login::client).containsExactly("1.4", "1.4");
  }

  @Test
  void anOldTokenAtTheGateDoesNotOustANewerLogin() {
    Seat before = login("ann");
    node.restart();
    RawClient late = connect();
    CompletableFuture<Verdict> held = hold(late, RESUME, before.resumeAfter(0));
    Seat newer = login("ann");
    allow(held);

    assertThat(outcome(late.answer(1).orElseThrow())).isEqualTo("401 bad_resume");
    assertThat(who(newer.client())).isEqualTo(newer.player().id());
  }

  @Test
  void anOldTokenAtTheGateDoesNotOutliveALogout() {
    Seat before = login("ann");
    node.restart();
    RawClient late = connect();
    CompletableFuture<Verdict> held = hold(late, RESUME, before.resumeAfter(0));
    login("ann").client().ask(RawClient.LOGOUT, null);
    allow(held);

    assertThat(outcome(late.answer(1).orElseThrow())).isEqualTo("401 bad_resume");
  }

  @Test
  void aSessionThatEndsSparesTheTokenOfALoginUnderWay() {
    Seat before = login("ann");
    RawClient next = connect();
    CompletableFuture<Verdict> held = holdLogin(next);

    inGame(
        game -> {
          held.complete(Verdict.ALLOW);
          before.client().write(SESSION, RawClient.LOGOUT, null);
        });
    Seat after = new Seat(next, next.answer(1).orElseThrow().path("data"));
    node.restart();

    assertThat(seen).contains(new Event.PlayerOffline(before.player()));
    assertThat(connect().attempt(RESUME, after.resumeAfter(0))).isEqualTo("200");
  }

  private CompletableFuture<Verdict> holdLogin(RawClient client) {
    return hold(client, LOGIN, guest("ann"));
  }

  /** Sends a request, which waits at the gate. Later ones pass. */
  private CompletableFuture<Verdict> hold(RawClient client, int action, Object data) {
    CompletableFuture<Verdict> held = new CompletableFuture<>();
    verdict = () -> held;
    assertThat(client.answer(client.write(SESSION, action, data))).isEmpty();
    verdict = () -> completedStage(Verdict.ALLOW);
    return held;
  }

  private void allow(CompletableFuture<Verdict> held) {
    inGame(game -> held.complete(Verdict.ALLOW));
  }
}
