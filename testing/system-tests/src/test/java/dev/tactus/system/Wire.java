package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Optional;
import javax.net.SocketFactory;

/** A client's socket, cut into frames. It shares no code with the server, so as to check it. */
abstract class Wire implements Closeable {
  private static final int PATIENCE_MILLIS = 30_000;

  final Socket socket;
  final DataInputStream input;

  Wire(Socket socket) throws IOException {
    this.socket = socket;
    this.input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Connects to loopback. For TLS, pass a factory that trusts the listener's certificate. */
  static Socket connect(SocketFactory sockets, int port) throws IOException {
    Socket socket = sockets.createSocket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(PATIENCE_MILLIS);
    socket.setTcpNoDelay(true);
    return socket;
  }

  static Socket connect(int port) throws IOException {
    return connect(SocketFactory.getDefault(), port);
  }

  static Wire pack(Socket socket, int flag) throws IOException {
    return new Wire(socket) {
      @Override
      byte[] frame(byte[] body) {
        int head = Integer.reverseBytes(flag << 22 | body.length);
        return ByteBuffer.allocate(4 + body.length).putInt(head).put(body).array();
      }

      @Override
      byte[] readBody() throws IOException {
        int head = Integer.reverseBytes(input.readInt());
        assertThat(head >>> 22).as("the pack flag").isEqualTo(flag);
        return take(head & 0x3FFFFF);
      }
    };
  }

  static Wire be16(Socket socket) throws IOException {
    return new Wire(socket) {
      @Override
      byte[] frame(byte[] body) {
        return ByteBuffer.allocate(2 + body.length).putShort((short) body.length).put(body).array();
      }

      @Override
      byte[] readBody() throws IOException {
        return take(input.readUnsignedShort());
      }
    };
  }

  abstract byte[] frame(byte[] body);

  /** The next frame's body; {@link EOFException} if the server has closed. */
  abstract byte[] readBody() throws IOException;

  final byte[] take(int length) throws IOException {
    byte[] bytes = new byte[length];
    input.readFully(bytes);
    return bytes;
  }

  final void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** The next frame's body, or nothing if the server has closed or reset the connection. */
  final Optional<byte[]> read() throws IOException {
    try {
      return Optional.of(readBody());
    } catch (EOFException | SocketException closed) {
      return Optional.empty();
    }
  }

  @Override
  public final void close() throws IOException {
    socket.close();
  }
}
