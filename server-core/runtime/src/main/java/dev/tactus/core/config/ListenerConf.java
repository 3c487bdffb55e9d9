package dev.tactus.core.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code listeners}. A datagram listener may lack its {@code bind} and its port. */
public record ListenerConf(
    Transport transport,
    String bind,
    int port,
    @Nullable String publicHost,
    @Nullable Integer publicPort,
    String framing,
    int packFlag,
    String codec,
    List<String> origins,
    boolean crossOriginIsolation,
    List<String> trustedProxies,
    boolean proxyProtocol,
    @Nullable Tls tls) {

  public static final String LOOPBACK = "127.0.0.1";

  private static final String NO_BIND = "";
  private static final int NO_PORT = -1;

  /** A name or an IPv4 address, or else an IPv6 address. */
  private static final Pattern HOST =
      Pattern.compile("[\\w.-]+|\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*");

  public enum Transport {
    TCP,
    WEBSOCKET,
    UDP,
    WEBTRANSPORT;

    public boolean isDatagram() {
      return this == UDP || this == WEBTRANSPORT;
    }

    /** The transport's name in the conf and in the protocol. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    private void allow(String key, boolean isGiven, Transport... takers) {
      if (isGiven && !List.of(takers).contains(this)) {
        throw new IllegalArgumentException(
            key
                + " applies only to transport: "
                + Stream.of(takers).map(Transport::word).collect(Collectors.joining(" or ")));
      }
    }
  }

  /** PEM files: the certificate chain, and its PKCS#8 private key. */
  public record Tls(Path certificate, Path key) {
    public Tls {
      if (certificate == null || key == null) {
        throw new IllegalArgumentException("needs both a certificate and a key");
      }
    }
  }

  public ListenerConf {
    Range.check("pack_flag", packFlag, 0, 1023);
    if (publicPort != null) {
      Range.check("public_port", publicPort, 1, 65_535);
    }
    if (publicHost != null && !HOST.matcher(publicHost).matches()) {
      throw new IllegalArgumentException(
          "public_host must be a name or an IP address, with no port or brackets, not '%s'"
              .formatted(publicHost));
    }
    if ("0.0.0.0".equals(publicHost) || "::".equals(publicHost)) {
      throw new IllegalArgumentException(
          "public_host is where clients send to, so it can't be "
              + publicHost
              + "; that belongs in bind");
    }
    if (proxyProtocol && trustedProxies.isEmpty()) {
      throw new IllegalArgumentException(
          "proxy_protocol needs trusted_proxies, to say who may use it");
    }
    if (transport == Transport.TCP && !proxyProtocol && !trustedProxies.isEmpty()) {
      throw new IllegalArgumentException(
          "trusted_proxies needs proxy_protocol: true with transport: tcp");
    }
  }

  public boolean hasBind() {
    return !bind.equals(NO_BIND);
  }

  public boolean hasPort() {
    return port != NO_PORT;
  }

  /** Listeners have no fixed names, so their defaults are here and not in the default conf. */
  @JsonCreator
  static ListenerConf withDefaults(
      @JsonProperty("transport") @Nullable Transport transport,
      @JsonProperty("bind") @Nullable String bind,
      @JsonProperty("port") @Nullable Integer port,
      @JsonProperty("public_host") @Nullable String publicHost,
      @JsonProperty("public_port") @Nullable Integer publicPort,
      @JsonProperty("framing") @Nullable String framing,
      @JsonProperty("pack_flag") int packFlag,
      @JsonProperty("codec") @Nullable String codec,
      @JsonProperty("origins") List<String> origins,
      @JsonProperty("cross_origin_isolation") boolean crossOriginIsolation,
      @JsonProperty("trusted_proxies") List<String> trustedProxies,
      @JsonProperty("proxy_protocol") boolean proxyProtocol,
      @JsonProperty("tls") @Nullable Tls tls) {
    Transport kind = requireNonNullElse(transport, Transport.TCP);
    if (port != null) {
      Range.check("port", port, 0, 65_535);
    } else if (!kind.isDatagram()) {
      throw new IllegalArgumentException("needs a port");
    }
    // An empty value counts as none, so that a conf can take it from a variable that may be unset.
    String host = publicHost == null || publicHost.isEmpty() ? null : publicHost;
    Transport[] streams = {Transport.TCP, Transport.WEBSOCKET};
    kind.allow("public_host", host != null, Transport.UDP, Transport.WEBTRANSPORT);
    kind.allow("public_port", publicPort != null, Transport.UDP, Transport.WEBTRANSPORT);
    kind.allow("framing", framing != null, streams);
    kind.allow("pack_flag", packFlag != 0, streams);
    kind.allow("codec", codec != null, streams);
    kind.allow("origins", !origins.isEmpty(), Transport.WEBSOCKET, Transport.WEBTRANSPORT);
    kind.allow("cross_origin_isolation", crossOriginIsolation, Transport.WEBSOCKET);
    kind.allow("trusted_proxies", !trustedProxies.isEmpty(), streams);
    kind.allow("proxy_protocol", proxyProtocol, streams);
    kind.allow("tls", tls != null, Transport.TCP, Transport.WEBSOCKET, Transport.WEBTRANSPORT);
    return new ListenerConf(
        kind,
        requireNonNullElse(bind, kind.isDatagram() ? NO_BIND : LOOPBACK),
        requireNonNullElse(port, NO_PORT),
        host,
        publicPort,
        requireNonNullElse(framing, "pack"),
        packFlag,
        requireNonNullElse(codec, "json"),
        origins,
        crossOriginIsolation,
        trustedProxies,
        proxyProtocol,
        tls);
  }
}
