package dev.tactus.client;

import java.net.URI;
import java.net.http.HttpClient;
import java.util.function.Function;

/**
 * The way to one listener: how to make a transport to it, the longest frame that it takes, and how
 * to use its tickets for datagrams.
 *
 * @param transport the listener's, as its conf names it
 */
record Dialer(
    String name,
    String transport,
    int maxFrameBytes,
    Function<Transport.Events, Transport> transports,
    DatagramPath.Opener paths) {
  static Dialer to(URI address, Options options, Loop loop) {
    String scheme = address.getHost() == null ? "" : String.valueOf(address.getScheme());
    // A query may hold a secret, which has no place in a failure's message.
    String name = address.getHost() + (address.getPort() < 0 ? "" : ":" + address.getPort());
    DatagramPath.Opener udp =
        (ticket, events) -> new UdpPath(ticket, address.getHost(), loop, events);
    if (scheme.equals("tcp") && address.getPort() > 0) {
      Framing framing = options.framing;
      int flag = options.packFlag;
      return new Dialer(
          name,
          "tcp",
          Math.min(options.maxFrameBytes, framing.maxBodyBytes),
          events -> new TcpTransport(address, framing, flag, loop, events),
          udp);
    }
    if (scheme.equals("ws") || scheme.equals("wss")) {
      HttpClient http = options.http != null ? options.http : SharedThreads.Web.HTTP;
      boolean isText = options.codec == Codec.JSON;
      return new Dialer(
          name,
          "websocket",
          options.maxFrameBytes,
          events -> new WebSocketTransport(address, http, isText, loop, events),
          udp);
    }
    throw new IllegalArgumentException(
        "an address is tcp://HOST:PORT, ws://HOST:PORT/ws or wss://HOST:PORT/ws, not " + address);
  }
}
