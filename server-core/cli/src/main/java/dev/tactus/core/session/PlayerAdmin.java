package dev.tactus.core.session;

import static java.util.concurrent.CompletableFuture.completedStage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.store.Stores;
import dev.tactus.core.value.Paging;
import dev.tactus.spi.admin.PlayerControl;
import dev.tactus.spi.auth.Authenticator;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What operators see of the players, and do to them. Its work runs on the login service's turn. */
public final class PlayerAdmin implements PlayerControl {
  private static final int LONGEST_REASON = 500;
  private static final int LONGEST_ANNOUNCEMENT = 2000;
  private static final int LONGEST_QUERY = 500;
  private static final Duration LONGEST_BAN = Duration.ofDays(36_500);
  private static final Duration STORE_WAIT = Duration.ofSeconds(30);

  /** Games save when a player goes offline, and that must come before the erasing. */
  private static final Duration LAST_SAVES = Duration.ofSeconds(1);

  private record Announcement(String text) {}

  private final Gateway gateway;
  private final Sessions sessions;
  private final Stores stores;
  private final Supplier<List<Authenticator>> authenticators;

  public PlayerAdmin(Gateway gateway, Stores stores, Supplier<List<Authenticator>> authenticators) {
    this.gateway = gateway;
    this.sessions = gateway.sessions;
    this.stores = stores;
    this.authenticators = authenticators;
  }

  /** The login service's view of the store. */
  private record Desk(ServiceCell cell, Accounts accounts, Bans bans) {}

  private <T> CompletionStage<T> atDesk(Function<Desk, CompletionStage<T>> work) {
    ServiceCell cell = sessions.loginService();
    Accounts accounts = new Accounts(stores.of(cell));
    return ServiceTask.send(
        cell,
        STORE_WAIT,
        () -> work.apply(new Desk(cell, accounts, new Bans(accounts, gateway.clock))));
  }

  @Override
  public List<Online> online(String after, int limit) {
    return Paging.first(
            limit,
            sessions.online.keySet().stream().filter(player -> player.id().compareTo(after) > 0),
            Comparator.<Player>naturalOrder())
        .stream()
        .flatMap(player -> sessionOf(player).stream())
        .toList();
  }

  private Optional<Online> sessionOf(Player player) {
    PushTarget found = sessions.find(player);
    List<String> rooms = sessions.seats.roomsOf(player);
    if (found instanceof FarSession far) {
      return Optional.of(
          new Online(player, far.gate(), far.connection(), far.roundTripMillis(), rooms));
    }
    if (found instanceof Session own) {
      ClientConnection peer = own.peer();
      return Optional.of(
          new Online(
              player,
              gateway.conf.server().id(),
              peer == null ? null : peer.connection,
              own.roundTripMillis(),
              rooms));
    }
    return Optional.empty();
  }

  @Override
  public CompletionStage<List<Profile>> find(String query) {
    return atDesk(
        desk -> {
          String text = requireText("A search", query, LONGEST_QUERY).strip();
          return Stages.gather(
                  identitiesOf(text)
                      .map(who -> desk.accounts().find(who.provider(), who.subject()))
                      .toList())
              .thenCompose(
                  owners ->
                      Stages.gather(
                          Stream.concat(
                                  Stream.of(new Player(text)),
                                  owners.stream().flatMap(Optional::stream))
                              .distinct()
                              .map(player -> profileOf(desk, player))
                              .toList()))
              .thenApply(
                  profiles ->
                      profiles.stream().filter(profile -> !profile.logins().isEmpty()).toList());
        });
  }

  private Stream<Authenticator.Identity> identitiesOf(String text) {
    String[] parts = text.split(":", 2);
    return Stream.concat(
        parts.length == 2
            ? Stream.of(new Authenticator.Identity(parts[0], parts[1], Map.of()))
            : Stream.empty(),
        authenticators.get().stream().flatMap(method -> method.identityOf(text).stream()));
  }

  private CompletionStage<Profile> profileOf(Desk desk, Player player) {
    return desk.accounts()
        .loginsOf(player)
        .thenCombine(
            desk.bans().find(player),
            (logins, ban) ->
                new Profile(player, logins, sessionOf(player).orElse(null), ban.orElse(null)));
  }

  @Override
  public CompletionStage<Boolean> kick(Player player, String reason) {
    return atDesk(
        desk ->
            completedStage(expel(desk, player, requireText("A reason", reason, LONGEST_REASON))));
  }

  private boolean expel(Desk desk, Player player, String reason) {
    boolean wasOnline = sessions.find(player) != null;
    sessions.of(desk.cell()).kick(player, reason);
    return wasOnline;
  }

  /** The kick comes last, and so also turns away a login that has looked for the ban too early. */
  @Override
  public CompletionStage<Ban> ban(Player player, String reason, Optional<Duration> length) {
    return atDesk(
        desk -> {
          if (reason.length() > LONGEST_REASON) {
            throw badData("A reason has at most " + LONGEST_REASON + " characters.");
          }
          if (length
              .filter(time -> time.compareTo(LONGEST_BAN) > 0 || time.toSeconds() < 1)
              .isPresent()) {
            throw badData("A ban lasts from a second to 100 years, or for good.");
          }
          return desk.accounts()
              .loginsOf(player)
              .thenCompose(
                  logins -> {
                    if (logins.isEmpty()) {
                      throw noPlayer(player);
                    }
                    return desk.bans().add(player, reason, length);
                  })
              .thenApply(
                  ban -> {
                    expel(desk, player, Bans.REASON);
                    return ban;
                  });
        });
  }

  @Override
  public CompletionStage<Boolean> unban(Player player) {
    return atDesk(desk -> desk.bans().lift(player));
  }

  @Override
  public CompletionStage<JsonNode> export(Player player) {
    return atDesk(
        desk ->
            desk.accounts()
                .store()
                .exportPlayer(player)
                .thenApply(
                    data -> {
                      if (data.isEmpty()) {
                        throw noPlayer(player);
                      }
                      return data;
                    }));
  }

  /** An id with no logins may still have data, which a game has written since an earlier erase. */
  @Override
  public CompletionStage<Void> erase(Player player) {
    return atDesk(desk -> desk.accounts().loginsOf(player))
        .thenCompose(
            logins -> logins.isEmpty() ? export(player).thenRun(() -> {}) : completedStage(null))
        .thenCompose(known -> kickAndErase(player));
  }

  /** The second kick is for one who has logged in again meanwhile. */
  private CompletionStage<Void> kickAndErase(Player player) {
    return atDesk(
        desk -> {
          CompletableFuture<Void> saved = new CompletableFuture<>();
          desk.cell()
              .timers()
              .after(
                  expel(desk, player, "erased") ? LAST_SAVES : Duration.ZERO,
                  () -> saved.complete(null));
          return saved
              .thenCompose(quiet -> desk.accounts().store().erasePlayer(player))
              .thenRun(() -> expel(desk, player, "erased"));
        });
  }

  @Override
  public void announce(String text) {
    Announcement announcement =
        new Announcement(requireText("An announcement", text, LONGEST_ANNOUNCEMENT));
    sessions.pushToAll(
        new PushMessage(
            Protocol.SESSION, Protocol.ANNOUNCEMENT, null, gateway.values.encode(announcement)));
  }

  private static String requireText(String what, String text, int longest) {
    if (text.isBlank() || text.length() > longest) {
      throw badData(what + " has from 1 to " + longest + " characters.");
    }
    return text;
  }

  private static TactusException noPlayer(Player player) {
    return new TactusException(404, "no_player", "No player has the id " + player + ".");
  }

  private static TactusException badData(String message) {
    return new TactusException(400, "bad_data", message);
  }
}
