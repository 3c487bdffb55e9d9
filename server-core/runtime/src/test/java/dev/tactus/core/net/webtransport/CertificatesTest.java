package dev.tactus.core.net.webtransport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.core.config.ConfException;
import dev.tactus.core.net.Keytool;
import dev.tactus.core.net.ThrowawayIdentity;
import dev.tactus.core.net.TlsIdentity;
import dev.tactus.core.service.Simulation;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificatesTest {
  @TempDir Path folder;

  @Test
  void itsOwnAreShortLivedAndValidWhateverTheClockHasDone() throws Exception {
    Simulation clock = new Simulation();
    Certificates certificates = new RotatingCertificates(clock::now);
    for (long hours : new long[] {0, 23, 2, 47, 23, 49, 24 * 30, -24 * 400, -30, 24 * 365 * 25}) {
      clock.shiftWallClock(Duration.ofHours(hours));
      certificates.ticketFields();
      X509Certificate shown = certificates.current().chain().get(0);
      shown.verify(shown.getPublicKey());
      Instant from = shown.getNotBefore().toInstant();
      Instant until = shown.getNotAfter().toInstant();
      assertThat(Duration.between(from, until)).isLessThan(Duration.ofDays(14));
      assertThat(clock.now())
          .isBetween(from.plus(Duration.ofDays(3)), until.minus(Duration.ofDays(5)));
    }
  }

  @Test
  void thePublicHostMustFitTheOperatorsCertificate() throws Exception {
    TlsIdentity identity =
        Keytool.identityFor(folder, "EC", "dns:game.example,dns:*.gates.example,ip:2001:db8::1");
    for (String host : new String[] {null, "Game.example", "one.gates.example", "2001:db8::1"}) {
      assertThat(NamedCertificate.of("quic", identity, host).ticketFields()).isEmpty();
    }
    for (String host : List.of("gates.example", "a.b.gates.example", "192.0.2.1")) {
      assertThatThrownBy(() -> NamedCertificate.of("quic", identity, host))
          .isInstanceOf(ConfException.class)
          .hasMessageContainingAll("listeners.quic.public_host", "game.example", host);
    }
    assertThatThrownBy(() -> NamedCertificate.of("quic", ThrowawayIdentity.ed25519(), null))
        .hasMessageContaining("no subject alternative name");
  }
}
