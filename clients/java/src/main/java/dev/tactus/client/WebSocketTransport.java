package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One envelope or state frame a WebSocket message. */
final class WebSocketTransport extends Transport {
  static final int MAX_MESSAGE_BYTES = 16 << 20;

  private final URI address;
  private final HttpClient http;
  private final boolean isText;
  private CompletableFuture<WebSocket> socket = new CompletableFuture<>();

  WebSocketTransport(URI address, HttpClient http, boolean isText, Loop loop, Events events) {
    super(loop, events);
    this.address = address;
    this.http = http;
    this.isText = isText;
  }

  @Override
  CompletionStage<?> connect(Duration timeout) {
    // Only the JDK can close a socket that is still upgrading. Our own timer gives the message.
    socket =
        http.newWebSocketBuilder()
            .connectTimeout(timeout.multipliedBy(2))
            .buildAsync(address, new Receiver());
    return socket;
  }

  @Override
  void startReading() {
    socket.join().request(1);
  }

  /** The JDK takes one message at a time. */
  @Override
  CompletionStage<?> write(List<byte[]> frames) {
    CompletionStage<WebSocket> written = socket;
    for (byte[] frame : frames) {
      written =
          written.thenCompose(
              open ->
                  isText && !Protocol.isBinary(frame)
                      ? open.sendText(new String(frame, UTF_8), true)
                      : open.sendBinary(ByteBuffer.wrap(frame), true));
    }
    return written;
  }

  /** The server answers with a close of its own, which releases the socket. */
  @Override
  void takeLeave() {
    socket.thenAccept(open -> open.sendClose(WebSocket.NORMAL_CLOSURE, ""));
    loop.after(LINGER, this::release);
  }

  @Override
  void release() {
    socket.thenAccept(WebSocket::abort);
  }

  /** The JDK calls it on its own threads, one call at a time. */
  private final class Receiver implements WebSocket.Listener {
    private ByteArrayOutputStream message = new ByteArrayOutputStream();

    @Override
    public void onOpen(WebSocket opened) {
      // The default would ask for a message before the loop knows of the socket.
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      add(part.toString().getBytes(UTF_8), last, from);
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
      byte[] bytes = new byte[part.remaining()];
      part.get(bytes);
      add(bytes, last, from);
      return null;
    }

    private void add(byte[] part, boolean last, WebSocket from) {
      message.writeBytes(part);
      if (message.size() > MAX_MESSAGE_BYTES) {
        loop.execute(() -> refuse("it sent a message of over 16 MiB"));
      } else if (!last) {
        from.request(1);
      } else {
        byte[] frame = message.toByteArray();
        message = new ByteArrayOutputStream();
        loop.execute(
            () -> {
              receive(frame);
              from.request(1);
            });
      }
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
      loop.execute(() -> abort("the server closed the connection with status " + status));
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
      loop.execute(() -> abort(describe(failure)));
    }
  }
}
