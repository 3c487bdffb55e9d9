package dev.tactus.client;

import java.net.URI;
import java.net.http.HttpClient;
import java.util.function.Function;

/** The way to one listener: how to make a transport to it, and the longest frame that it takes. */
record Dialer(String name, int maxFrameBytes, Function<Transport.Events, Transport> transports) {
  static Dialer to(URI address, Options options, Loop loop) {
    String scheme = address.getHost() == null ? "" : String.valueOf(address.getScheme());
    // A query may hold a secret, which has no place in a failure's message.
    String name = address.getHost() + (address.getPort() < 0 ? "" : ":" + address.getPort());
    if (scheme.equals("tcp") && address.getPort() > 0) {
      Framing framing = options.framing;
      int flag = options.packFlag;
      return new Dialer(
          name,
          Math.min(options.maxFrameBytes, framing.maxBodyBytes),
          events -> new TcpTransport(address, framing, flag, loop, events));
    }
    if (scheme.equals("ws") || scheme.equals("wss")) {
      HttpClient http = options.http != null ? options.http : SharedThreads.Web.HTTP;
      boolean isText = options.codec == Codec.JSON;
      return new Dialer(
          name,
          options.maxFrameBytes,
          events -> new WebSocketTransport(address, http, isText, loop, events));
    }
    throw new IllegalArgumentException(
        "an address is tcp://HOST:PORT, ws://HOST:PORT/ws or wss://HOST:PORT/ws, not " + address);
  }
}
