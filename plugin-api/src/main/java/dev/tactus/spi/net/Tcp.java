package dev.tactus.spi.net;

import dev.tactus.api.Provided;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * One service's access to TCP. Use it on that service's turn, where its stages complete too. A
 * socket has one owner at a time, and closes when that service ends.
 */
@Provided
public interface Tcp {
  /** Binds a port, or any free one for 0. Connections wait in the backlog until {@link #accept}. */
  CompletionStage<TcpListener> listen(String host, int port, int backlog);

  /** Connects within 30 s, or fails. What arrives waits until {@link #read}. */
  CompletionStage<TcpStream> connect(String host, int port);

  /**
   * Makes this service the owner of the listener, and of each stream that it accepts. The node
   * refuses those that would be over {@code limits.connections}.
   */
  void accept(TcpListener listener, Consumer<TcpStream> handler);

  /**
   * Makes this service the stream's owner, and gives it all the bytes that no earlier owner has
   * got.
   */
  void read(TcpStream stream, TcpStream.Receiver receiver);
}
