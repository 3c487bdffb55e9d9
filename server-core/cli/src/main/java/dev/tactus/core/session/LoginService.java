package dev.tactus.core.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.Service;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.value.Entropy;
import dev.tactus.core.value.Values;
import dev.tactus.spi.auth.Authenticator;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The login service: it answers the routes of type 1001, but for the ping. */
public final class LoginService implements Service {
  private static final int PLAYER_ID_BYTES = 10;
  private static final int CLIENT_LENGTH = 256;

  private record Hello(
      @Nullable String method, @Nullable Integer protocol, @Nullable String client) {}

  private record Resume(@Nullable String resume, long seq) {}

  private record Linked(Player player) {}

  private final ServiceCell cell;
  private final Sessions sessions;
  private final Accounts accounts;
  private final Entropy entropy;
  private final Tokens tokens;
  private final Bans bans;
  private final SessionLifecycle presence;

  public LoginService(ServiceCell cell, Gateway gateway, Accounts accounts, Entropy entropy) {
    this.cell = cell;
    this.sessions = gateway.sessions;
    this.accounts = accounts;
    this.entropy = entropy;
    this.bans = new Bans(accounts, gateway.clock);
    this.tokens = new Tokens(accounts, entropy, gateway.conf.server().id(), gateway.clock.now());
    this.presence = new SessionLifecycle(cell, gateway.conf, sessions, gateway.topics, tokens);
    sessions.serveBy(presence);
    gateway.routes.add(cell, Protocol.SESSION, Protocol.LOGIN, false, JsonNode.class, this::login);
    gateway.routes.add(cell, Protocol.SESSION, Protocol.RESUME, false, Resume.class, this::resume);
    gateway.routes.add(cell, Protocol.SESSION, Protocol.LOGOUT, true, Void.class, this::logout);
    gateway.routes.add(cell, Protocol.SESSION, Protocol.LINK, true, JsonNode.class, this::link);
    Duration window = gateway.conf.sessions().resumeWindow();
    gateway.topics.listen(
        cell, Event.Ready.class, ready -> cell.timers().after(window, tokens::voidEarlierRuns));
  }

  private void login(ClientRequest<JsonNode> request) {
    Hello hello = helloOf(request);
    String client = requireNonNullElse(hello.client(), "");
    request.failWith(
        authenticate(request, hello)
            .thenCompose(
                who ->
                    playerOf(who)
                        .thenApply(
                            player ->
                                new Login(
                                    player,
                                    who.provider(),
                                    who.subject(),
                                    who.claims(),
                                    client,
                                    request.connection())))
            .thenCompose(login -> admit(request, login)));
  }

  private CompletionStage<?> admit(ClientRequest<?> request, Login login) {
    return presence.pendingLogins.keep(
        login.player(),
        request,
        passGates(request, login)
            .thenCompose(passed -> tokens.issue(login))
            .thenCompose(
                token ->
                    prepare(login.player())
                        .thenAccept(rank -> presence.begin(request, token, false, rank))));
  }

  /**
   * In a cluster, learns the player's seats, and has the store rank this session after all before
   * it.
   */
  private CompletionStage<Long> prepare(Player player) {
    return sessions.others.equals(OtherGates.NONE)
        ? completedStage(0L)
        : accounts
            .secretsOf(player)
            .increment("sessions", 1)
            .thenCompose(
                rank -> cell.adopt(sessions.seats.gather(player)).thenApply(known -> rank));
  }

  private CompletionStage<Authenticator.Identity> authenticate(
      ClientRequest<JsonNode> request, Hello hello) {
    return AuthenticatorService.ask(
        cell, hello.method(), request.data(), request.connection(), sessions.others.hasLoginNode());
  }

  private Hello helloOf(ClientRequest<JsonNode> request) {
    Values values = cell.plugin().values();
    Hello hello = values.dataType(Hello.class).read(values.encode(request.data()));
    if (hello.protocol() != null && hello.protocol() != Protocol.VERSION) {
      throw new TactusException(
          401, "unknown_protocol", "This server speaks protocol " + Protocol.VERSION + ".");
    }
    if (hello.client() != null && hello.client().length() > CLIENT_LENGTH) {
      throw new TactusException(
          400, "bad_data", "data.client has over " + CLIENT_LENGTH + " characters.");
    }
    return hello;
  }

  private CompletionStage<Player> playerOf(Authenticator.Identity who) {
    return ownerOf(who, () -> new Player(entropy.hex(PLAYER_ID_BYTES)));
  }

  private CompletionStage<Player> ownerOf(Authenticator.Identity who, Supplier<Player> ifNobody) {
    return accounts
        .find(who.provider(), who.subject())
        .thenCompose(
            known ->
                known.isPresent()
                    ? completedStage(known.get())
                    : accounts.claim(who.provider(), who.subject(), ifNobody.get()));
  }

  /** Fails for one who could not enter anyway, before their token is written over another. */
  private CompletionStage<Void> passGates(ClientRequest<?> request, Login login) {
    CompletionStage<?> passed = bans.check(login.player());
    for (Sessions.Gate gate :
        sessions.others.loginGates(login.player()).orElseGet(sessions::gates)) {
      passed =
          passed.thenCompose(
              before ->
                  ServiceAddress.ofHandle(cell, gate.handle())
                      .call(gate.method(), login, Void.class));
    }
    return passed.thenRun(() -> presence.requireEntry(request, login.player()));
  }

  private void resume(ClientRequest<Resume> request) {
    Tokens.Token token = Tokens.Token.parse(request.data().resume());
    if (resumeIfOnline(request, token)) {
      return;
    }
    request.failWith(presence.pendingLogins.keep(token.player(), request, readmit(request, token)));
  }

  /**
   * A resume after a restart, or at another gate, meets the gates again, since they may have
   * changed.
   */
  private CompletionStage<?> readmit(ClientRequest<Resume> request, Tokens.Token token) {
    return tokens
        .redeem(token, request.connection(), sessions.find(token.player()) != null)
        .thenCompose(
            old -> passGates(request, old.login()).thenCompose(passed -> tokens.renew(token, old)))
        .thenCompose(
            renewed ->
                prepare(token.player())
                    .thenAccept(
                        rank -> {
                          if (resumeIfOnline(request, token)) {
                            return;
                          }
                          if (!renewed) {
                            throw Tokens.refusal();
                          }
                          presence.begin(request, token, true, rank);
                        }));
  }

  private boolean resumeIfOnline(ClientRequest<Resume> request, Tokens.Token token) {
    Session session = sessions.online.get(token.player());
    if (session != null) {
      presence.resume(request, session, token, request.data().seq());
    }
    return session != null;
  }

  private void logout(ClientRequest<Void> request) {
    Session session = request.peer().session;
    CompletionStage<?> ended = session == null ? completedStage(null) : presence.end(session);
    request.failWith(ended.thenRun(request::reply));
  }

  private void link(ClientRequest<JsonNode> request) {
    Player player = request.player();
    request.replyWith(
        authenticate(request, helloOf(request))
            .thenCompose(who -> ownerOf(who, () -> player))
            .thenApply(
                owner -> {
                  if (!owner.equals(player)) {
                    throw new TactusException(
                        409, "already_linked", "Another player logs in that way.");
                  }
                  return new Linked(player);
                }));
  }
}
