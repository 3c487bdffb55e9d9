package dev.tactus.core.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.config.ListenerConf;
import dev.tactus.core.net.Be16Framing;
import dev.tactus.core.net.PackFraming;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.wire.Framer;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A plain blocking connection to a JSON listener, for {@code tactus call}. */
interface JsonConnection extends Closeable {
  void send(byte[] frame) throws IOException;

  byte[] receive() throws IOException;

  static boolean canReach(ListenerConf listener) {
    return !listener.transport().isDatagram()
        && listener.codec().equals("json")
        && Set.of("pack", "be16").contains(listener.framing());
  }

  static JsonConnection open(ListenerConf listener, String host, int port, Duration timeout)
      throws IOException {
    return listener.transport() == ListenerConf.Transport.TCP
        ? new Tcp(listener, new InetSocketAddress(host, port), (int) timeout.toMillis())
        : new Web(listener, host, port, timeout);
  }

  final class Tcp implements JsonConnection {
    private final Framer framer;
    private final Socket socket;
    private final ByteBuffer unread;

    Tcp(ListenerConf listener, InetSocketAddress address, int timeoutMillis) throws IOException {
      framer =
          listener.framing().equals("pack")
              ? PackFraming.forClient(listener.packFlag())
              : Be16Framing.forClient();
      unread = ByteBuffer.allocate(framer.maxBodyBytes() + Integer.BYTES).flip();
      socket =
          (listener.tls() == null ? SocketFactory.getDefault() : SSLSocketFactory.getDefault())
              .createSocket();
      if (socket instanceof SSLSocket secure) {
        var parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
      }
      socket.setSoTimeout(timeoutMillis);
      socket.connect(address, timeoutMillis);
    }

    @Override
    public void send(byte[] frame) throws IOException {
      framer.write(frame, new DataOutputStream(socket.getOutputStream()));
    }

    @Override
    public byte[] receive() throws IOException {
      byte[] frame = framer.read(unread);
      for (; frame == null; frame = framer.read(unread)) {
        unread.compact();
        byte[] chunk = new byte[Math.min(unread.remaining(), 65_536)];
        int count = socket.getInputStream().read(chunk);
        if (count < 0) {
          throw new EOFException("it closed the connection");
        }
        unread.put(chunk, 0, count).flip();
      }
      return frame;
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  final class Web implements JsonConnection, WebSocket.Listener {
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();
    private final Duration timeout;
    private final WebSocket socket;

    Web(ListenerConf listener, String host, int port, Duration timeout) throws IOException {
      this.timeout = timeout;
      try {
        URI uri =
            new URI(listener.tls() == null ? "ws" : "wss", null, host, port, "/ws", null, null);
        WebSocket.Builder builder = HttpClient.newHttpClient().newWebSocketBuilder();
        socket = builder.connectTimeout(timeout).buildAsync(uri, this).join();
      } catch (CompletionException | URISyntaxException failure) {
        throw new IOException(Failures.unwrap(failure));
      }
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      partial.append(part);
      if (last) {
        messages.add(partial.toString());
        partial.setLength(0);
      }
      from.request(1);
      return null;
    }

    @Override
    public void send(byte[] frame) {
      socket.sendText(new String(frame, UTF_8), true).join();
    }

    @Override
    public byte[] receive() throws IOException {
      try {
        String message = messages.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (message == null) {
          throw new IOException("timed out");
        }
        return message.getBytes(UTF_8);
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw new IOException(interrupted);
      }
    }

    @Override
    public void close() {
      socket.abort();
    }
  }
}
