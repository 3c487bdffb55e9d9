package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StateLoadTest {
  /** A binary message of three bytes, with its head of two. */
  private static final String FRAME = "\202\3\0\0\0";

  private ServerSocket listener;
  private List<Socket> players;
  private StateLoad load;

  @BeforeEach
  void seatTwoPlayers() throws Exception {
    listener = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());
    Callable<List<Socket>> acceptBoth = () -> List.of(accept(), accept());
    FutureTask<List<Socket>> accepted = new FutureTask<>(acceptBoth);
    new Thread(accepted).start();
    load = new StateLoad(RoomProtocol.TACTUS, listener.getLocalPort(), "ships", 2, 20);
    players = accepted.get();
  }

  /** The first state answers the login, as on a node. */
  private Socket accept() throws IOException {
    Socket player = listener.accept();
    player.setTcpNoDelay(true);
    send(player, "HTTP/1.1 101 Switching Protocols\r\n\r\n");
    while (player.getInputStream().read() != 0x81) {
      // This skips the handshake, up to the head of the first text message.
    }
    send(player, FRAME);
    return player;
  }

  private static void send(Socket player, String bytes) throws IOException {
    player.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  private TickLoad.Spell play(String toFirst, String toSecond) throws IOException {
    send(players.get(0), toFirst);
    send(players.get(1), toSecond);
    return load.play(Duration.ofMillis(300));
  }

  @AfterEach
  void close() throws IOException {
    load.close();
    for (Socket player : players) {
      player.close();
    }
    listener.close();
  }

  @Test
  void countsFramesWithTheirHeads() throws IOException {
    TickLoad.Spell spell = play(FRAME.repeat(10), FRAME.repeat(10));
    assertThat(spell.messages()).isEqualTo(20);
    assertThat(spell.bytesAMessage()).isEqualTo(5);
    load.checkAllServed();
  }

  @Test
  void refusesAServerThatSkipsAPlayer() throws IOException {
    play(FRAME.repeat(10), FRAME.repeat(7));
    assertThatThrownBy(load::checkAllServed).hasMessageContaining("fewer state frames");
  }

  @Test
  void refusesWhatIsNotBinaryState() {
    assertThatThrownBy(() -> play(FRAME, "\201\2{}")).hasMessage("expected state but got {}");
  }
}
