package dev.tactus.core.net;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Limits;
import dev.tactus.core.config.ListenerConf;
import dev.tactus.core.config.Spelling;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framer;
import dev.tactus.spi.wire.Framing;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A listener's conf, with its codec, framing and certificate resolved. */
public final class Endpoint {
  final String name;
  final ListenerConf conf;
  final Codec codec;
  final Framer framer;
  final TrustedProxies proxies;
  final @Nullable SslContext tls;

  private record Settings(int maxFrameBytes, int packFlag) implements Framing.Settings {}

  private Endpoint(String name, ListenerConf conf, Codec codec, Framing framing, Limits limits) {
    this.name = name;
    this.conf = conf;
    this.codec = codec;
    this.proxies = new TrustedProxies(name, conf.trustedProxies());
    this.framer = framing.framer(new Settings(limits.maxFrameBytes(), conf.packFlag()));
    this.tls = conf.tls() == null ? null : loadCertificate(name, conf.tls());
  }

  /** Resolves every TCP and web listener of the conf, opening nothing. */
  public static List<Endpoint> resolve(Conf conf, List<Codec> codecs, List<Framing> plugged) {
    if (codecs.isEmpty()) {
      return List.of(); // With no plugins at all, the node still boots and ticks.
    }
    List<Framing> framings = new ArrayList<>(plugged);
    framings.addAll(List.of(new PackFraming(), new Be16Framing()));
    List<Endpoint> endpoints = new ArrayList<>();
    conf.listeners()
        .forEach(
            (name, listener) -> {
              if (listener.transport().isDatagram()) {
                return;
              }
              String key = "listeners." + name;
              Codec codec = pick(key + ".codec", listener.codec(), codecs, Codec::name);
              Framing framing = pick(key + ".framing", listener.framing(), framings, Framing::name);
              endpoints.add(new Endpoint(name, listener, codec, framing, conf.limits()));
            });
    return endpoints;
  }

  private static <T> T pick(String key, String wanted, List<T> known, Function<T, String> naming) {
    List<String> names = known.stream().map(naming).toList();
    if (!names.contains(wanted)) {
      throw new ConfException(
          key + ": no plugin brings '" + wanted + "'" + Spelling.hint("", wanted, names));
    }
    return known.get(names.indexOf(wanted));
  }

  private static SslContext loadCertificate(String name, ListenerConf.Tls files) {
    String section = "listeners." + name + ".tls";
    TlsIdentity identity = TlsIdentity.read(section, files.certificate(), files.key());
    try {
      return SslContextBuilder.forServer(identity.key(), identity.chain()).build();
    } catch (SSLException unusable) {
      throw new ConfException(section + ": " + unusable.getMessage());
    }
  }

  public ListenerConf conf() {
    return conf;
  }

  boolean isWeb() {
    return conf.transport() == ListenerConf.Transport.WEBSOCKET;
  }

  static String inUrl(String host) {
    return host.contains(":") ? "[" + host + "]" : host;
  }

  /** Where a browser finds this listener, if it is a web listener. */
  public Optional<String> webRoot(int port) {
    String host = Set.of("0.0.0.0", "::").contains(conf.bind()) ? "localhost" : inUrl(conf.bind());
    return isWeb()
        ? Optional.of((tls == null ? "http" : "https") + "://" + host + ":" + port)
        : Optional.empty();
  }

  /** The line for the banner. */
  public String describe(int port) {
    String host = inUrl(conf.bind());
    String address =
        isWeb()
            ? (tls == null ? "ws" : "wss") + "://" + host + ":" + port + "/ws (" + conf.codec()
            : (tls == null ? "tcp" : "tls")
                + "://"
                + host
                + ":"
                + port
                + " ("
                + conf.framing()
                + ", "
                + conf.codec();
    return name + " " + address + ")";
  }
}
