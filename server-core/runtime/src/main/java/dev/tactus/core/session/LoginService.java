package dev.tactus.core.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.store.Stores;
import dev.tactus.core.value.Entropy;
import dev.tactus.core.value.Values;
import dev.tactus.spi.auth.Authenticator;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The login service. It answers every route of type 1001 except the ping. */
public final class LoginService implements Service {
  private static final int PLAYER_ID_BYTES = 10;
  private static final int CLIENT_LENGTH = 256;

  private record LoginRequest(
      @Nullable String method, @Nullable Integer protocol, @Nullable String client, int deltas) {}

  private record Resume(@Nullable String resume, long seq, int deltas) {}

  private record Linked(Player player) {}

  private record TicketRequest(@Nullable String transport) {}

  private final ServiceCell cell;
  private final Sessions sessions;
  private final Accounts accounts;
  private final Entropy entropy;
  private final Tokens tokens;
  private final Bans bans;
  private final SessionLifecycle lifecycle;
  private final SessionDirectory directory;
  private final Duration resumeWindow;

  public LoginService(
      ServiceCell cell,
      Conf conf,
      Sessions sessions,
      SessionDirectory directory,
      RoomRouter rooms,
      Stores stores,
      Entropy entropy) {
    this.cell = cell;
    this.sessions = sessions;
    this.directory = directory;
    this.accounts = new Accounts(stores.of(cell));
    this.entropy = entropy;
    this.bans = new Bans(accounts, cell.services().clock());
    this.tokens = new Tokens(accounts, entropy, conf.server().id(), cell.services().clock().now());
    this.lifecycle =
        new SessionLifecycle(
            cell,
            conf,
            sessions,
            directory,
            rooms,
            tokens,
            new MissedResults(cell, stores, sessions, directory, rooms));
    this.resumeWindow = conf.sessions().resumeWindow();
  }

  /** Registers the routes. Call on the service's first turn. */
  public void start(RouteTable routes) {
    routes.add(cell, Protocol.SESSION, Protocol.LOGIN, false, JsonNode.class, this::login);
    routes.add(cell, Protocol.SESSION, Protocol.RESUME, false, Resume.class, this::resume);
    routes.add(cell, Protocol.SESSION, Protocol.LOGOUT, true, Void.class, this::logout);
    routes.add(cell, Protocol.SESSION, Protocol.LINK, true, JsonNode.class, this::link);
    routes.add(
        cell,
        Protocol.SESSION,
        Protocol.OPEN_DATAGRAMS,
        true,
        TicketRequest.class,
        LoginService::openDatagrams);
    cell.services()
        .topics()
        .listen(
            cell,
            Event.Ready.class,
            ready -> cell.timers().after(resumeWindow, tokens::voidEarlierRuns));
  }

  public SessionLifecycle lifecycle() {
    return lifecycle;
  }

  private void login(ClientRequest<JsonNode> request) {
    LoginRequest loginRequest = parseLogin(request);
    String client = requireNonNullElse(loginRequest.client(), "");
    request.client().takesDeltas = loginRequest.deltas() >= Protocol.DELTAS;
    request.failWith(
        authenticate(request, loginRequest)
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
    CompletionStage<List<String>> missed = lifecycle.results.roomsFor(login.player());
    return lifecycle.pendingLogins.keep(
        login.player(),
        request,
        passGates(request, login)
            .thenCompose(passed -> tokens.issue(login))
            .thenCompose(
                token ->
                    missed.thenCompose(ended -> lifecycle.enter(request, token, false, ended))));
  }

  private CompletionStage<Authenticator.Identity> authenticate(
      ClientRequest<JsonNode> request, LoginRequest loginRequest) {
    return AuthenticatorService.ask(
        cell,
        loginRequest.method(),
        request.data(),
        request.connection(),
        directory.hasLoginNode());
  }

  private LoginRequest parseLogin(ClientRequest<JsonNode> request) {
    Values values = cell.plugin().values();
    LoginRequest loginRequest =
        values.dataType(LoginRequest.class).read(values.encode(request.data()));
    if (loginRequest.protocol() != null && loginRequest.protocol() != Protocol.VERSION) {
      throw new TactusException(
          401, "unknown_protocol", "This server speaks protocol " + Protocol.VERSION + ".");
    }
    if (loginRequest.client() != null && loginRequest.client().length() > CLIENT_LENGTH) {
      throw new TactusException(
          400, "bad_data", "data.client has over " + CLIENT_LENGTH + " characters.");
    }
    return loginRequest;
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

  /**
   * Checks bans, login gates and capacity. This comes first, so that a refused login doesn't
   * overwrite the player's token.
   */
  private CompletionStage<Void> passGates(ClientRequest<?> request, Login login) {
    CompletionStage<?> passed = bans.check(login.player());
    for (LoginGates.Gate gate : directory.loginGates(login.player())) {
      passed =
          passed.thenCompose(
              before ->
                  ServiceAddress.ofHandle(cell, gate.handle())
                      .call(gate.method(), login, Void.class));
    }
    return passed.thenRun(() -> lifecycle.requireEntry(request, login.player()));
  }

  private void resume(ClientRequest<Resume> request) {
    Tokens.Token token = Tokens.Token.parse(request.data().resume());
    request.client().takesDeltas = request.data().deltas() >= Protocol.DELTAS;
    if (resumeIfOnline(request, token)) {
      return;
    }
    request.failWith(
        lifecycle.pendingLogins.keep(token.player(), request, resumeFromStore(request, token)));
  }

  /** A resume after a restart or at another gate is checked again, since the rules may differ. */
  private CompletionStage<?> resumeFromStore(ClientRequest<Resume> request, Tokens.Token token) {
    return cell.adopt(directory.isOnline(token.player()))
        .thenCompose(isOnline -> tokens.redeem(token, request.connection(), isOnline))
        .thenCompose(
            old ->
                lifecycle
                    .results
                    .roomsFor(token.player())
                    .thenCompose(ended -> renew(request, token, old, ended)));
  }

  private CompletionStage<Void> renew(
      ClientRequest<Resume> request, Tokens.Token token, Tokens.Redeemed old, List<String> ended) {
    return passGates(request, old.login())
        .thenCompose(passed -> tokens.renew(token, old))
        .thenCompose(
            renewed -> {
              if (resumeIfOnline(request, token)) {
                return completedStage(null);
              }
              if (!renewed) {
                throw Tokens.refusal();
              }
              return lifecycle.enter(request, token, true, ended).thenRun(() -> {});
            });
  }

  private boolean resumeIfOnline(ClientRequest<Resume> request, Tokens.Token token) {
    Session session = sessions.online.get(token.player());
    if (session != null) {
      lifecycle.resume(request, session, token, request.data().seq());
    }
    return session != null;
  }

  private void logout(ClientRequest<Void> request) {
    lifecycle.results.onReceived(request.client(), Long.MAX_VALUE);
    Session session = request.client().session;
    CompletionStage<?> ended = session == null ? completedStage(null) : lifecycle.end(session);
    request.failWith(ended.thenRun(request::reply));
  }

  private static void openDatagrams(ClientRequest<TicketRequest> request) {
    request.reply(
        request.client().openDatagrams(requireNonNullElse(request.data().transport(), "")));
  }

  private void link(ClientRequest<JsonNode> request) {
    Player player = request.player();
    request.replyWith(
        authenticate(request, parseLogin(request))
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
