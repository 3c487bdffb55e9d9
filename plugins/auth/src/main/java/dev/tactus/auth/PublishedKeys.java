package dev.tactus.auth;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyConverter;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.ServiceContext;
import java.security.Key;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The keys at a JWKS address. They are fetched when they are old, or lack a token's key. */
final class PublishedKeys {
  private static final Duration FRESH_FOR = Duration.ofMinutes(10);
  private static final Duration KEPT_THROUGH_AN_OUTAGE_FOR = Duration.ofDays(1);
  private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(10);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final HttpRequest request;
  private final ServiceContext context;
  private JWKSet known = new JWKSet();
  private Instant fetchedAt = Instant.MIN;
  private Instant triedAt = Instant.MIN;
  private CompletionStage<?> latestFetch = completedStage(true);

  PublishedKeys(String address, ServiceContext context) {
    this.request = HttpRequest.of("GET", address).withTimeout(TIMEOUT);
    this.context = context;
  }

  CompletionStage<List<Key>> candidatesFor(JWSHeader header) {
    List<Key> cached = select(header);
    if (!cached.isEmpty() && isWithin(FRESH_FOR, fetchedAt)) {
      return completedStage(cached);
    }
    if (!isWithin(BETWEEN_FETCHES, triedAt)) {
      triedAt = context.now();
      latestFetch = context.fetch(request).thenAccept(this::adopt).exceptionally(this::warn);
    }
    return latestFetch.thenApply(
        done -> {
          List<Key> keys = select(header);
          boolean failed = fetchedAt.isBefore(triedAt);
          if (failed && (keys.isEmpty() || !isWithin(KEPT_THROUGH_AN_OUTAGE_FOR, fetchedAt))) {
            throw new TactusException(
                503, "keys_unavailable", "Tokens can't be checked now. Try again soon.");
          }
          return keys;
        });
  }

  private List<Key> select(JWSHeader header) {
    return KeyConverter.toJavaKeys(new JWKSelector(JWKMatcher.forJWSHeader(header)).select(known));
  }

  private boolean isWithin(Duration time, Instant since) {
    Instant now = context.now();
    return !now.isBefore(since) && now.isBefore(since.plus(time));
  }

  private void adopt(HttpResponse response) {
    if (response.status() != 200) {
      throw new IllegalStateException("it answered " + response.status());
    }
    try {
      known = JWKSet.parse(response.text()).toPublicJWKSet();
      fetchedAt = context.now();
    } catch (ParseException malformed) {
      throw new IllegalStateException("it is no JWK set: " + malformed.getMessage(), malformed);
    }
  }

  private @Nullable Void warn(Throwable failure) {
    String why = requireNonNullElse(failure.getCause(), failure).getMessage();
    context.plugin().log().warn("The keys at jwks_url could not be fetched: {}", why);
    return null;
  }
}
