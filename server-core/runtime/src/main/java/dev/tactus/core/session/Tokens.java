package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.Connection;
import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Stored;
import dev.tactus.api.store.Write;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.value.Entropy;
import dev.tactus.core.value.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Resume tokens. Their hashes are also in the store, so they survive a restart: a new process
 * accepts earlier processes' tokens for one resume window. Runs on the login service's turn.
 */
final class Tokens {
  private static final String KEY = "resume";
  private static final String VOID_BEFORE = "void_before";
  private static final Duration STORED_FOR = Duration.ofDays(7);

  /** Written {@code player.secret.tag}. The tag names a series of {@code seq}, and is public. */
  record Token(Player player, String secret, String tag) {
    private static final Pattern FORM =
        Pattern.compile("([0-9a-f]{1,64})\\.([0-9a-f]{48})\\.([0-9a-f]{8})");

    static Token parse(@Nullable String text) {
      Matcher parts = FORM.matcher(requireNonNullElse(text, ""));
      if (!parts.matches()) {
        throw refusal();
      }
      return new Token(new Player(parts.group(1)), parts.group(2), parts.group(3));
    }

    String text() {
      return player.id() + "." + secret + "." + tag;
    }

    String secretHash() {
      return Sha256.hex(secret.getBytes(UTF_8));
    }
  }

  /** The login that a stored token was issued for, and the token's revision in the store. */
  record Redeemed(Login login, long revision) {}

  private record StoredToken(
      String secretHash,
      long runStart,
      String provider,
      String subject,
      Map<String, Object> claims,
      String client) {}

  private final Accounts accounts;
  private final Entropy entropy;
  private final Group node;
  private final long runStart;
  private boolean honoursEarlierRuns = true;

  Tokens(Accounts accounts, Entropy entropy, int nodeId, Instant runStart) {
    this.accounts = accounts;
    this.entropy = entropy;
    this.node = accounts.secretsOfNode(nodeId);
    this.runStart = runStart.toEpochMilli();
  }

  static TactusException refusal() {
    return new TactusException(401, "bad_resume", "That session is over. Log in again.");
  }

  CompletionStage<Token> issue(Login login) {
    Token token = new Token(login.player(), entropy.hex(24), "");
    return write(login.player(), keep(token, login)).thenApply(done -> token);
  }

  Token renumber(Token token) {
    return new Token(token.player(), token.secret(), entropy.hex(4));
  }

  /** If {@code isOnline} at another gate, the token is valid whichever process issued it. */
  CompletionStage<Redeemed> redeem(Token token, Connection connection, boolean isOnline) {
    if (!honoursEarlierRuns && !isOnline) {
      throw refusal();
    }
    return find(token.player(), token.secretHash())
        .thenCombine(
            node.get(VOID_BEFORE, Long.class),
            (found, voidBefore) ->
                found
                    .filter(
                        stored -> isOnline || stored.value().runStart() >= voidBefore.orElse(0L))
                    .orElseThrow(Tokens::refusal))
        .thenApply(
            stored -> {
              StoredToken kept = stored.value();
              return new Redeemed(
                  new Login(
                      token.player(),
                      kept.provider(),
                      kept.subject(),
                      kept.claims(),
                      kept.client(),
                      connection),
                  stored.revision());
            });
  }

  /** Marks a token as this process's, unless it was replaced or revoked since it was redeemed. */
  CompletionStage<Boolean> renew(Token token, Redeemed redeemed) {
    return write(token.player(), keep(token, redeemed.login()).ifRevision(redeemed.revision()));
  }

  /** Invalidates earlier processes' unused tokens. This is stored, so it outlasts a restart. */
  void voidEarlierRuns() {
    honoursEarlierRuns = false;
    node.put(VOID_BEFORE, runStart);
  }

  /** Deletes only this token, since a login in progress may have written a newer one. */
  CompletionStage<?> revoke(Player player, String secretHash) {
    return find(player, secretHash)
        .thenCompose(
            found ->
                found
                    .map(stored -> write(player, Write.delete(KEY).ifRevision(stored.revision())))
                    .orElse(completedStage(false)));
  }

  void revokeAny(Player player) {
    accounts.secretsOf(player).delete(KEY);
  }

  private CompletionStage<Optional<Stored<StoredToken>>> find(Player player, String secretHash) {
    return accounts
        .secretsOf(player)
        .getStored(KEY, StoredToken.class)
        .thenApply(found -> found.filter(stored -> stored.value().secretHash().equals(secretHash)));
  }

  private Write keep(Token token, Login login) {
    StoredToken kept =
        new StoredToken(
            token.secretHash(),
            runStart,
            login.provider(),
            login.subject(),
            login.claims(),
            login.client());
    return Write.put(KEY, kept).expiresIn(STORED_FOR);
  }

  private CompletionStage<Boolean> write(Player player, Write write) {
    return accounts.secretsOf(player).write(List.of(write));
  }
}
