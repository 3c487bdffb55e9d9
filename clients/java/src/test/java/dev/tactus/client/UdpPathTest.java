package dev.tactus.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpSender;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** These give the path its datagrams by hand. The system tests use the network. */
class UdpPathTest implements DatagramPath.Events {
  private static final byte[] KEY = new byte[Srtp.MASTER_BYTES];

  private final VirtualLoop loop = new VirtualLoop();
  private final SrtpSender server = new SrtpSender(KEY, 1);
  private final List<Byte> heard = new ArrayList<>();
  private UdpPath path;

  @BeforeEach
  void open() throws IOException {
    String key = Base64.getEncoder().encodeToString(KEY);
    Data ticket = Data.of(Map.of("port", 1, "ssrc", 1, "client_key", key, "server_key", key));
    path = new UdpPath(ticket, "127.0.0.1", loop, this);
  }

  @Override
  public void onPacket(ByteBuffer packet) {
    heard.add(packet.get());
  }

  @Override
  public void onAddressProved() {}

  @AfterEach
  void close() {
    path.close();
  }

  private byte[] datagram(int content) {
    byte[] datagram = new byte[Srtp.OVERHEAD_BYTES + 1];
    server.protect(Srtp.PACKET, new byte[] {(byte) content}, 1, datagram);
    return datagram;
  }

  @Test
  void forgedReplayedAndTruncatedDatagramsAreDropped() {
    byte[] real = datagram(1);
    byte[] forged = datagram(2);
    forged[Srtp.HEADER_BYTES]++;
    List.of(real.clone(), real, forged, Arrays.copyOf(datagram(3), 5), datagram(4))
        .forEach(path::onDatagram);
    loop.settle();
    assertThat(heard).containsExactly((byte) 1, (byte) 4);
  }

  @Test
  void onlySoManyDatagramsWaitForABusyLoop() {
    for (int round = 1; round <= 2; round++) {
      for (int i = 0; i < UdpPath.MAX_WAITING + 10; i++) {
        path.onDatagram(datagram(i));
      }
      loop.settle();
      assertThat(heard).hasSize(round * UdpPath.MAX_WAITING);
    }
  }
}
