package dev.tactus.core.net.webtransport;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.core.config.ConfException;
import dev.tactus.core.net.TlsIdentity;
import io.netty.util.NetUtil;
import java.security.cert.CertificateParsingException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operator's certificate, which a browser trusts only under one of its names. */
record NamedCertificate(TlsIdentity current, Map<String, Object> ticketFields)
    implements Certificates {
  private static final Integer DNS_NAME = 2;
  private static final Integer IP_ADDRESS = 7;

  /**
   * Tickets name the public host, or else the certificate's only name. With neither, a client uses
   * the host of its connection.
   *
   * @throws ConfException if no browser could accept the certificate
   */
  static NamedCertificate of(String listener, TlsIdentity identity, @Nullable String publicHost) {
    List<String> names = namesOf(listener, identity);
    if (names.isEmpty()) {
      throw new ConfException(
          "listeners.%s.tls: browsers refuse a certificate with no subject alternative name"
              .formatted(listener));
    }
    if (publicHost != null && names.stream().noneMatch(name -> fits(name, publicHost))) {
      throw new ConfException(
          "listeners.%s.public_host: the certificate is for %s, and not for %s"
              .formatted(listener, String.join(", ", names), publicHost));
    }
    boolean hasOneName = names.size() == 1 && !names.get(0).startsWith("*");
    return new NamedCertificate(identity, hasOneName ? Map.of("host", names.get(0)) : Map.of());
  }

  private static List<String> namesOf(String listener, TlsIdentity identity) {
    try {
      Collection<List<?>> names = identity.chain().get(0).getSubjectAlternativeNames();
      return requireNonNullElse(names, List.<List<?>>of()).stream()
          .filter(name -> DNS_NAME.equals(name.get(0)) || IP_ADDRESS.equals(name.get(0)))
          .map(name -> (String) name.get(1))
          .toList();
    } catch (CertificateParsingException malformed) {
      throw new ConfException("listeners." + listener + ".tls: " + malformed.getMessage());
    }
  }

  private static boolean fits(String name, String host) {
    byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
    return address == null
        ? name.equalsIgnoreCase(host) || name.equalsIgnoreCase(host.replaceFirst("^[^.]+", "*"))
        : Arrays.equals(address, NetUtil.createByteArrayFromIpAddressString(name));
  }
}
