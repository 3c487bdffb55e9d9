package dev.tactus.core.net.webtransport;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.net.ThrowawayIdentity;
import dev.tactus.core.net.TlsIdentity;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Certificates of the node's own, which live in memory. A ticket has the hashes of the current one
 * and the next, so it outlives a rotation. Tickets cause the rotations, by the wall clock, so a
 * node that has been idle or asleep for weeks has nothing to catch up on.
 */
final class RotatingCertificates implements Certificates {
  static final Duration ROTATION = Duration.ofDays(1);

  // Browsers refuse a life of over 14 days. These let a player's clock be 3 days wrong.
  private static final Duration VALID_BEFORE = Duration.ofDays(5);
  private static final Duration VALID_AFTER = Duration.ofDays(8);

  private record Made(TlsIdentity identity, String hash, Instant at) {
    boolean isWithin(Duration span, Instant now) {
      return Duration.between(at, now).abs().compareTo(span) < 0;
    }
  }

  private record Pair(Made current, Made next) {}

  private final InstantSource clock;
  private volatile @Nullable Pair pair;

  RotatingCertificates(InstantSource clock) {
    this.clock = clock;
  }

  @Override
  public synchronized Map<String, Object> ticketFields() {
    Instant now = clock.instant();
    Pair fresh = pair;
    if (fresh == null || !fresh.next.isWithin(ROTATION.multipliedBy(2), now)) {
      fresh = new Pair(make(now), make(now));
    } else if (!fresh.next.isWithin(ROTATION, now)) {
      fresh = new Pair(fresh.next, make(now));
    }
    pair = fresh;
    return Map.of("hashes", List.of(fresh.current.hash, fresh.next.hash));
  }

  @Override
  public TlsIdentity current() {
    return requireNonNull(pair).current.identity;
  }

  private static Made make(Instant now) {
    try {
      TlsIdentity made = ThrowawayIdentity.ecdsa(now.minus(VALID_BEFORE), now.plus(VALID_AFTER));
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(made.chain().get(0).getEncoded());
      return new Made(made, Base64.getEncoder().encodeToString(hash), now);
    } catch (GeneralSecurityException unsupported) {
      throw new IllegalStateException("this Java can't make a certificate", unsupported);
    }
  }
}
