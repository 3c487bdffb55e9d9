package dev.tactus.client;

import dev.tactus.packets.Srtp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.ThreadFactory;

/** Reads the UDP sockets of all clients on one thread. Safe on any thread. */
final class UdpReader {
  /** Takes a datagram on the reader's thread, so it must be brief. */
  interface Receiver {
    void onDatagram(byte[] datagram);
  }

  private final Selector selector;

  /** The extra byte lets a receiver tell a datagram that is too long. */
  private final ByteBuffer input = ByteBuffer.allocateDirect(Srtp.MAX_DATAGRAM_BYTES + 1);

  UdpReader(ThreadFactory threads) {
    try {
      selector = Selector.open();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    threads.newThread(this::readForever).start();
  }

  /** Opens a socket whose sends never block. */
  DatagramChannel open(Receiver receiver) throws IOException {
    DatagramChannel socket = DatagramChannel.open();
    try {
      socket.bind(null).configureBlocking(false).register(selector, SelectionKey.OP_READ, receiver);
    } catch (IOException failure) {
      close(socket);
      throw failure;
    }
    selector.wakeup();
    return socket;
  }

  void close(DatagramChannel socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The descriptor is gone either way.
    }
    selector.wakeup(); // The selector frees the descriptor.
  }

  private void readForever() {
    try {
      while (true) {
        selector.select(this::read);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** One datagram a turn keeps a flood at one socket from holding up the others. */
  private void read(SelectionKey key) {
    try {
      if (((DatagramChannel) key.channel()).receive(input.clear()) != null) {
        byte[] datagram = new byte[input.flip().remaining()];
        input.get(datagram);
        ((Receiver) key.attachment()).onDatagram(datagram);
      }
    } catch (IOException ignored) {
      // Its client has closed the socket, or will find it silent.
    }
  }
}
