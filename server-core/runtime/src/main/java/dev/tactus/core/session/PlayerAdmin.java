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
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What operators see of the players, and do to them. Its work runs on the login service's turn. */
public final class PlayerAdmin implements PlayerControl {
  private static final int LONGEST_REASON = 500;
  private static final int LONGEST_ANNOUNCEMENT = 2000;
  private static final int LONGEST_QUERY = 500;
  private static final Duration LONGEST_BAN = Duration.ofDays(36_500);
  private static final Duration STORE_WAIT = Duration.ofSeconds(30);

  /** An erase waits this long, so that games can first save for the player who went offline. */
  private static final Duration LAST_SAVES = Duration.ofSeconds(1);

  private record Announcement(String text) {}

  private final int serverId;
  private final SessionLifecycle lifecycle;
  private final ServiceCell cell;
  private final RoomRouter rooms;
  private final Sessions sessions;
  private final Accounts accounts;
  private final Bans bans;
  private final Supplier<List<Authenticator>> authenticators;

  public PlayerAdmin(
      int serverId,
      SessionLifecycle lifecycle,
      RoomRouter rooms,
      Stores stores,
      Supplier<List<Authenticator>> authenticators) {
    this.serverId = serverId;
    this.lifecycle = lifecycle;
    this.cell = lifecycle.cell;
    this.sessions = lifecycle.sessions;
    this.rooms = rooms;
    this.accounts = new Accounts(stores.of(cell));
    this.bans = new Bans(accounts, lifecycle.clock);
    this.authenticators = authenticators;
  }

  private <T> CompletionStage<T> onTurn(Supplier<CompletionStage<T>> work) {
    return ServiceTask.send(cell, STORE_WAIT, work);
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

  /** The player's session at this gate. Safe on any thread. */
  public Optional<Online> sessionOf(Player player) {
    return Optional.ofNullable(sessions.find(player))
        .map(
            own ->
                new Online(
                    player,
                    serverId,
                    own.connection(),
                    own.roundTripMillis(),
                    rooms.roomsOf(player)));
  }

  @Override
  public CompletionStage<List<Profile>> find(String query) {
    return onTurn(
        () -> {
          String text = requireText("A search", query, LONGEST_QUERY).strip();
          return Stages.gather(
                  identitiesOf(text)
                      .map(who -> accounts.find(who.provider(), who.subject()))
                      .toList())
              .thenCompose(
                  owners ->
                      Stages.gather(
                          Stream.concat(
                                  Stream.of(new Player(text)),
                                  owners.stream().flatMap(Optional::stream))
                              .distinct()
                              .map(player -> profileOf(player))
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

  private CompletionStage<Profile> profileOf(Player player) {
    Optional<Online> here = sessionOf(player);
    CompletionStage<Optional<Online>> session =
        here.isPresent()
            ? completedStage(here)
            : cell.adopt(lifecycle.directory.describeElsewhere(player));
    return session.thenCompose(
        online ->
            accounts
                .loginsOf(player)
                .thenCombine(
                    bans.find(player),
                    (logins, ban) ->
                        new Profile(player, logins, online.orElse(null), ban.orElse(null))));
  }

  @Override
  public CompletionStage<Boolean> kick(Player player, String reason) {
    return onTurn(
        () -> kickAndCheckOnline(player, requireText("A reason", reason, LONGEST_REASON)));
  }

  /** Kicks the player, and returns whether they were online. */
  private CompletionStage<Boolean> kickAndCheckOnline(Player player, String reason) {
    return cell.adopt(lifecycle.directory.isOnline(player))
        .whenComplete((wasOnline, unknown) -> lifecycle.kickEverywhere(player, reason));
  }

  /** The kick comes last, so it also rejects a login that checked for the ban just before. */
  @Override
  public CompletionStage<Ban> ban(Player player, String reason, Optional<Duration> length) {
    return onTurn(
        () -> {
          if (reason.length() > LONGEST_REASON) {
            throw badData("A reason has at most " + LONGEST_REASON + " characters.");
          }
          if (length
              .filter(time -> time.compareTo(LONGEST_BAN) > 0 || time.toSeconds() < 1)
              .isPresent()) {
            throw badData("A ban lasts from a second to 100 years, or for good.");
          }
          return accounts
              .loginsOf(player)
              .thenCompose(
                  logins -> {
                    if (logins.isEmpty()) {
                      throw noPlayer(player);
                    }
                    return bans.add(player, reason, length);
                  })
              .thenApply(
                  ban -> {
                    lifecycle.kickEverywhere(player, Bans.REASON);
                    return ban;
                  });
        });
  }

  @Override
  public CompletionStage<Boolean> unban(Player player) {
    return onTurn(() -> bans.lift(player));
  }

  @Override
  public CompletionStage<JsonNode> export(Player player) {
    return onTurn(
        () ->
            accounts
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

  /** An id with no logins may still have data, if a game wrote some after an earlier erase. */
  @Override
  public CompletionStage<Void> erase(Player player) {
    return onTurn(() -> accounts.loginsOf(player))
        .thenCompose(
            logins -> logins.isEmpty() ? export(player).thenRun(() -> {}) : completedStage(null))
        .thenCompose(known -> kickAndErase(player));
  }

  /** Kicks again at the end, in case the player logged in during the erase. */
  private CompletionStage<Void> kickAndErase(Player player) {
    return onTurn(
        () ->
            kickAndCheckOnline(player, "erased")
                .thenCompose(
                    wasOnline -> {
                      CompletableFuture<Void> saved = new CompletableFuture<>();
                      cell.timers()
                          .after(
                              wasOnline ? LAST_SAVES : Duration.ZERO, () -> saved.complete(null));
                      return saved;
                    })
                .thenCompose(saved -> accounts.store().erasePlayer(player))
                .thenRun(() -> lifecycle.kickEverywhere(player, "erased")));
  }

  @Override
  public void announce(String text) {
    Announcement announcement =
        new Announcement(requireText("An announcement", text, LONGEST_ANNOUNCEMENT));
    lifecycle.pushToAll(
        new PushMessage(
            Protocol.SESSION,
            Protocol.ANNOUNCEMENT,
            null,
            cell.plugin().values().encode(announcement)));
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
