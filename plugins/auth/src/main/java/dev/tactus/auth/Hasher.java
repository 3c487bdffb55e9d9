package dev.tactus.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedStage;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategy;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Runs bcrypt off the workers. Only a few hashes are in the node's blocking pool at once, and the
 * rest wait here, so a flood of logins never keeps the store waiting.
 */
final class Hasher {
  private final Settings.Password settings;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int running;

  Hasher(Settings.Password settings) {
    this.settings = settings;
  }

  CompletionStage<String> hash(ServiceContext context, String password) {
    return inTurn(context, () -> Bcrypt.hash(settings.cost(), password));
  }

  CompletionStage<Boolean> matches(ServiceContext context, String password, String hash) {
    return inTurn(context, () -> Bcrypt.matches(password, hash));
  }

  boolean hasCurrentCost(String hash) {
    return hash.startsWith(String.format(Locale.ROOT, "$2b$%02d$", settings.cost()));
  }

  private <T> CompletionStage<T> inTurn(ServiceContext context, Callable<T> work) {
    CompletableFuture<Void> turn = new CompletableFuture<>();
    if (running < settings.threads()) {
      running++;
      turn.complete(null);
    } else if (waiting.size() < settings.queue()) {
      waiting.add(() -> turn.complete(null));
    } else {
      return failedStage(
          new TactusException(503, "overloaded", "Too many logins are waiting. Try again soon."));
    }
    return turn.thenCompose(mine -> context.blocking(work))
        .whenComplete((value, failure) -> passTurnOn());
  }

  private void passTurnOn() {
    Runnable next = waiting.poll();
    if (next == null) {
      running--;
    } else {
      next.run();
    }
  }

  private static final class Bcrypt {
    private static final BCrypt.Version VERSION = BCrypt.Version.VERSION_2B;

    /** Bcrypt reads only 72 bytes, so a longer password is hashed down first. */
    private static final LongPasswordStrategy WHOLE = LongPasswordStrategies.hashSha512(VERSION);

    static String hash(int cost, String password) {
      return new String(BCrypt.with(VERSION, WHOLE).hash(cost, bytes(password)), UTF_8);
    }

    static boolean matches(String password, String hash) {
      return BCrypt.verifyer(VERSION, WHOLE).verify(bytes(password), hash.getBytes(UTF_8)).verified;
    }

    /** Keyboards encode the same accent differently. */
    private static byte[] bytes(String password) {
      return Normalizer.normalize(password, Normalizer.Form.NFKC).getBytes(UTF_8);
    }
  }
}
