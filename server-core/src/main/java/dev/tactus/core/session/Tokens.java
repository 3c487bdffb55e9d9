package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.Connection;
import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Write;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.value.Entropy;
import dev.tactus.core.value.Sha256;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resume tokens. Their hashes are in the store too, so that they outlive the process. */
final class Tokens {
  private static final String KEY = "resume";
  private static final Duration STORED_FOR = Duration.ofDays(7);

  /** Written {@code player.secret.tag}; the tag names a run of {@code seq}, and is no secret. */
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

  record Kept(
      String secretHash,
      String provider,
      String subject,
      Map<String, Object> claims,
      String client) {}

  private final Accounts accounts;
  private final Entropy entropy;

  Tokens(Accounts accounts, Entropy entropy) {
    this.accounts = accounts;
    this.entropy = entropy;
  }

  static TactusException refusal() {
    return new TactusException(401, "bad_resume", "That session is over. Log in again.");
  }

  CompletionStage<Token> issue(Login login) {
    Token token = new Token(login.player(), entropy.hex(24), "");
    Kept kept =
        new Kept(
            token.secretHash(), login.provider(), login.subject(), login.claims(), login.client());
    return accounts
        .secretsOf(login.player())
        .write(List.of(Write.put(KEY, kept).expiresIn(STORED_FOR)))
        .thenApply(done -> token);
  }

  Token renumber(Token token) {
    return new Token(token.player(), token.secret(), entropy.hex(4));
  }

  /** The login that a token from before a restart was issued for. */
  CompletionStage<Login> redeem(Token token, Connection connection) {
    return accounts
        .secretsOf(token.player())
        .get(KEY, Kept.class)
        .thenApply(
            found ->
                found
                    .filter(kept -> kept.secretHash().equals(token.secretHash()))
                    .orElseThrow(Tokens::refusal))
        .thenApply(
            kept ->
                new Login(
                    token.player(),
                    kept.provider(),
                    kept.subject(),
                    kept.claims(),
                    kept.client(),
                    connection));
  }

  CompletionStage<Void> revoke(Player player) {
    return accounts.secretsOf(player).delete(KEY);
  }
}
