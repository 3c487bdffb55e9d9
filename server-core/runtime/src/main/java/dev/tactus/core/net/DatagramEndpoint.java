package dev.tactus.core.net;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ListenerConf;
import dev.tactus.core.config.ListenerConf.Transport;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A datagram listener's conf. What it leaves out comes from its sibling, which is the first TCP
 * listener for UDP, and the first web listener for WebTransport. So nodes whose TCP ports differ
 * never compete for a UDP port.
 *
 * @param isPortChosen whether the conf names the port, so that no other will do
 */
public record DatagramEndpoint(
    String name,
    ListenerConf conf,
    String bind,
    int port,
    boolean isPortChosen,
    List<String> origins,
    @Nullable TlsIdentity tls) {

  /** Resolves every datagram listener of the conf, opening nothing. */
  public static List<DatagramEndpoint> resolve(Conf conf) {
    return conf.listeners().entrySet().stream()
        .filter(entry -> entry.getValue().transport().isDatagram())
        .map(entry -> resolve(entry.getKey(), entry.getValue(), conf))
        .toList();
  }

  private static DatagramEndpoint resolve(String name, ListenerConf own, Conf conf) {
    Transport like = own.transport() == Transport.UDP ? Transport.TCP : Transport.WEBSOCKET;
    Optional<ListenerConf> nearest =
        conf.listeners().values().stream()
            .filter(other -> !other.transport().isDatagram())
            .min(Comparator.comparing(other -> other.transport() != like));
    Optional<ListenerConf> sibling = nearest.filter(other -> other.transport() == like);
    ListenerConf.Tls files = own.tls();
    return new DatagramEndpoint(
        name,
        own,
        own.hasBind() ? own.bind() : nearest.map(ListenerConf::bind).orElse(ListenerConf.LOOPBACK),
        own.hasPort() ? own.port() : sibling.map(ListenerConf::port).orElse(0),
        own.hasPort(),
        own.origins().isEmpty()
            ? sibling.map(ListenerConf::origins).orElse(List.of())
            : own.origins(),
        files == null
            ? null
            : TlsIdentity.read("listeners." + name + ".tls", files.certificate(), files.key()));
  }

  /** The line for the banner. */
  public String describe(int boundPort) {
    String where = Endpoint.inUrl(bind) + ":" + boundPort;
    String host = conf.publicHost();
    String told =
        (host == null ? "" : ", public host " + host)
            + (conf.publicPort() == null ? "" : ", public port " + conf.publicPort());
    return conf.transport() == Transport.UDP
        ? name + " udp://" + where + " (datagrams" + told + ")"
        : name + " https://" + where + " (datagrams, on UDP" + told + ")";
  }
}
