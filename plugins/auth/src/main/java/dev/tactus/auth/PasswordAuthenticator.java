package dev.tactus.auth;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Stored;
import dev.tactus.spi.auth.Authenticator;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Logs in by a name and a password, and makes an account when asked to. */
@Extension
public final class PasswordAuthenticator implements Authenticator {
  static final String METHOD = "password";
  private static final String HASH = "hash";
  private static final int LONGEST = 4096;

  private record Credentials(
      @Nullable String username, @Nullable String password, boolean create) {}

  private final Settings.Password settings;
  private final Hasher hasher;
  private final TryLimits limits;

  public PasswordAuthenticator(PluginContext plugin) {
    settings = plugin.config(Settings.class).password();
    hasher = new Hasher(settings);
    limits = new TryLimits(settings.tries());
  }

  @Override
  public String method() {
    return METHOD;
  }

  @Override
  public CompletionStage<Identity> authenticate(ServiceContext context, Attempt attempt) {
    if (!settings.enabled()) {
      throw Settings.switchedOff();
    }
    Credentials given = attempt.data(Credentials.class);
    String name = Usernames.normalise(requireNonNullElse(given.username(), ""));
    String password = passwordOf(given);
    Group account = attempt.account(METHOD, name);
    String address = attempt.connection().address();
    // The try is counted before it is checked, so that simultaneous guesses count too. Uptime is
    // used because a wall clock that jumps back would lock players out.
    TryLimits.Try counted = limits.count(name, address, Instant.EPOCH.plus(context.uptime()));
    return account
        .getStored(HASH, String.class)
        .thenCompose(
            stored ->
                given.create()
                    ? create(context, account, stored.isPresent(), password)
                    : verify(context, account, stored, password))
        .whenComplete(
            (right, failure) -> {
              if (failure != null) {
                counted.wasNoGuess();
              } else if (right) {
                counted.wasRight();
              }
            })
        .thenApply(
            right -> {
              if (!right) {
                throw new TactusException(
                    401, "bad_credentials", "The name or the password is wrong.");
              }
              return new Identity(METHOD, name, Map.of());
            });
  }

  @Override
  public Optional<Identity> identityOf(String name) {
    try {
      return Optional.of(new Identity(METHOD, Usernames.normalise(name), Map.of()));
    } catch (TactusException noUsername) {
      return Optional.empty();
    }
  }

  /**
   * The minimum length applies only to new accounts, so that raising it doesn't lock out existing
   * ones.
   */
  private String passwordOf(Credentials given) {
    String password = requireNonNullElse(given.password(), "");
    int least = given.create() ? settings.minLength() : 1;
    int length = password.codePointCount(0, password.length());
    if (length < least || length > LONGEST) {
      throw new TactusException(
          400, "bad_password", "A password has from " + least + " to " + LONGEST + " characters.");
    }
    return password;
  }

  private CompletionStage<Boolean> create(
      ServiceContext context, Group account, boolean exists, String password) {
    CompletionStage<Boolean> made =
        exists
            ? completedStage(false)
            : hasher
                .hash(context, password)
                .thenCompose(hash -> account.compareAndSet(HASH, 0, hash));
    return made.thenApply(
        first -> {
          if (!first) {
            throw new TactusException(409, "name_taken", "That name is taken.");
          }
          return true;
        });
  }

  private CompletionStage<Boolean> verify(
      ServiceContext context, Group account, Optional<Stored<String>> found, String password) {
    if (found.isEmpty()) {
      return hasher.hash(context, password).thenApply(asSlowAsAWrongPassword -> false);
    }
    Stored<String> stored = found.get();
    return hasher
        .matches(context, password, stored.value())
        .thenApply(
            right -> {
              if (right && !hasher.hasCurrentCost(stored.value())) {
                // The login doesn't wait; should this fail, the next one tries again.
                hasher
                    .hash(context, password)
                    .thenCompose(hash -> account.compareAndSet(HASH, stored.revision(), hash));
              }
              return right;
            });
  }
}
