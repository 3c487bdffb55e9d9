package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Store;
import dev.tactus.api.store.Write;
import dev.tactus.core.service.Stages;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * Maps login identities to players. Each identity is a group that names its player. The player's
 * group lists their identities, so that erasing the player can find them.
 */
public final class Accounts {
  /** Left out of a player's export. */
  static final String SECRETS = "tactus:secrets";

  private static final String LOGINS = "tactus:logins";
  private static final String BANS = "tactus:bans";
  private static final String PLAYER = "player";
  private static final int MOST_IDENTITIES = 100;

  private final TypedStore secrets;
  private final TypedStore logins;
  private final TypedStore bans;

  public Accounts(TypedStore store) {
    this.secrets = store.in(SECRETS);
    this.logins = store.in(LOGINS);
    this.bans = store.in(BANS);
  }

  /** An identity's group. */
  public Group of(String provider, String subject) {
    return secrets.group(name(provider, subject));
  }

  /** Where the hash of a player's resume token is kept. */
  public Group secretsOf(Player player) {
    return secrets.ofPlayer(player);
  }

  public Group banOf(Player player) {
    return bans.ofPlayer(player);
  }

  /** A player's identities, as {@code provider:subject}. */
  public CompletionStage<List<String>> loginsOf(Player player) {
    return logins.ofPlayer(player).keys("", MOST_IDENTITIES);
  }

  /** The store, for operations that span all of a player's namespaces. */
  public Store store() {
    return logins;
  }

  /** Holds what applies to all of a node's tokens. No identity has its name, which lacks ':'. */
  public Group secretsOfNode(int id) {
    return secrets.group("node " + id);
  }

  public CompletionStage<Optional<Player>> find(String provider, String subject) {
    return of(provider, subject).get(PLAYER, Player.class);
  }

  /** Assigns an identity to {@code player} unless it has an owner, and returns its owner. */
  public CompletionStage<Player> claim(String provider, String subject, Player player) {
    Group listed = logins.ofPlayer(player);
    String name = name(provider, subject);
    // The identity is listed before it is claimed, so a crash in between can't leave one that an
    // erase would miss.
    return listed
        .keys("", MOST_IDENTITIES)
        .thenCompose(
            names -> {
              if (names.size() == MOST_IDENTITIES) {
                throw new TactusException(
                    409,
                    "too_many_logins",
                    "A player has at most " + MOST_IDENTITIES + " ways to log in.");
              }
              return listed.put(name, true);
            })
        .thenCompose(done -> of(provider, subject).compareAndSet(PLAYER, 0, player))
        .thenCompose(won -> find(provider, subject))
        .thenApply(Optional::orElseThrow)
        .thenCompose(
            owner ->
                owner.equals(player)
                    ? completedStage(owner)
                    : listed.delete(name).thenApply(done -> owner));
  }

  /** Deletes the identities of a player. */
  CompletionStage<Void> forget(Player player) {
    return logins
        .ofPlayer(player)
        .keys("", 1000)
        .thenCompose(
            names ->
                Stages.all(
                    names.stream().map(name -> forget(secrets.group(name), player)).toList()));
  }

  private static CompletionStage<Boolean> forget(Group identity, Player player) {
    return identity
        .get(PLAYER, Player.class)
        .thenCompose(
            owner ->
                owner.equals(Optional.of(player))
                    ? identity.keys("", 1000)
                    : completedStage(List.of()))
        .thenCompose(keys -> identity.write(keys.stream().map(Write::delete).toList()));
  }

  private static String name(String provider, String subject) {
    if (provider.contains(":")) {
      throw new IllegalArgumentException("a provider's name has no ':', unlike " + provider);
    }
    return provider + ":" + subject;
  }
}
