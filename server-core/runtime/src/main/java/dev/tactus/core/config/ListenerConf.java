package dev.tactus.core.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code listeners}. */
public record ListenerConf(
    Transport transport,
    String bind,
    int port,
    String framing,
    int packFlag,
    String codec,
    List<String> origins,
    boolean crossOriginIsolation,
    List<String> trustedProxies,
    boolean proxyProtocol,
    @Nullable Tls tls) {

  public enum Transport {
    TCP,
    WEBSOCKET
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
    Range.check("port", port, 0, 65_535);
    Range.check("pack_flag", packFlag, 0, 1023);
    if (transport == Transport.TCP && !origins.isEmpty()) {
      throw new IllegalArgumentException("origins applies only to transport: websocket");
    }
    if (transport == Transport.TCP && crossOriginIsolation) {
      throw new IllegalArgumentException(
          "cross_origin_isolation applies only to transport: websocket");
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

  /** Listeners have no fixed names, so their defaults are here and not in the default conf. */
  @JsonCreator
  static ListenerConf withDefaults(
      @JsonProperty("transport") @Nullable Transport transport,
      @JsonProperty("bind") @Nullable String bind,
      @JsonProperty("port") @Nullable Integer port,
      @JsonProperty("framing") @Nullable String framing,
      @JsonProperty("pack_flag") int packFlag,
      @JsonProperty("codec") @Nullable String codec,
      @JsonProperty("origins") List<String> origins,
      @JsonProperty("cross_origin_isolation") boolean crossOriginIsolation,
      @JsonProperty("trusted_proxies") List<String> trustedProxies,
      @JsonProperty("proxy_protocol") boolean proxyProtocol,
      @JsonProperty("tls") @Nullable Tls tls) {
    if (port == null) {
      throw new IllegalArgumentException("needs a port");
    }
    return new ListenerConf(
        requireNonNullElse(transport, Transport.TCP),
        requireNonNullElse(bind, "127.0.0.1"),
        port,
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
