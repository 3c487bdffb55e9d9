package dev.tactus.client;

import java.time.Duration;
import java.util.function.Supplier;

/** What numbered inputs need of the client. Tests put a model of the network in its place. */
interface InputLink {
  Codec codec();

  boolean isOnline();

  Duration roundTrip();

  /** See {@link Connection#packetCapacity}. Only for the loop, as is the next. */
  int packetCapacity();

  /** See {@link Connection#sendBinary}. */
  boolean send(byte[] message, boolean inPacket);

  static InputLink over(Connection connection, Codec codec, Supplier<Duration> roundTrip) {
    return new InputLink() {
      @Override
      public Codec codec() {
        return codec;
      }

      @Override
      public boolean isOnline() {
        return connection.status() == Status.ONLINE;
      }

      @Override
      public Duration roundTrip() {
        return roundTrip.get();
      }

      @Override
      public int packetCapacity() {
        return connection.packetCapacity();
      }

      @Override
      public boolean send(byte[] message, boolean inPacket) {
        return connection.sendBinary(message, inPacket);
      }
    };
  }
}
