package dev.tactus.client;

import dev.tactus.packets.PacketWriter;
import java.io.IOException;
import java.nio.ByteBuffer;

/** How one channel's packets reach the server. It is used on its client's loop. */
interface DatagramPath extends PacketWriter.Sink {
  /** Hears a path on the loop, until it is closed. */
  interface Events {
    void onPacket(ByteBuffer packet);

    /** The server has been shown that the client is at its address, and can now send there. */
    void onAddressProved();
  }

  /** Opens the path that a ticket describes. */
  interface Opener {
    DatagramPath open(Data ticket, Events events) throws IOException;
  }

  void close();
}
