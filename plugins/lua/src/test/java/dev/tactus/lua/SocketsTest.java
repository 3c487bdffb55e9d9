package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class SocketsTest extends SocketFixture {
  private static final String LISTEN =
      """
      accepted = {}
      listener, _, port = socket.listen("127.0.0.1", 0)
      socket.start(listener, function(fd) accepted[#accepted + 1] = fd end)
      return port
      """;

  /** The other end is the script's {@code fd}, which it has yet to start. */
  private Socket accepted() throws IOException {
    Socket client = connect(run(LISTEN));
    until(() -> eval("fd = accepted[1]; return fd ~= nil").equals("true"));
    return client;
  }

  private Socket started() throws IOException {
    Socket client = accepted();
    assertThat(run("return socket.start(fd) == fd")).isEqualTo("true");
    return client;
  }

  @Test
  void readsCountsAndLinesHoweverTheBytesAreCut() throws Exception {
    Socket client = started();
    eval(
        """
        skynet.fork(function()
          socket.write(fd, { socket.read(fd, 3), "|", socket.readline(fd, "\\r\\n"), "|", socket.readline(fd) })
        end)
        """);
    for (char next : "\0\377xone\rtwo\r\nlast\n".toCharArray()) {
      send(client, String.valueOf(next));
      until(() -> true);
    }
    expect(client, "\0\377x|one\rtwo|last");
  }

  @Test
  void anEndGivesWhatIsLeftAndTheAnswerStillGoesOut() throws Exception {
    Socket client = started();
    eval("socket.onclose(fd, function(same) ends = (ends or 0) + 1 end)");
    send(client, "line\nrest");
    client.shutdownOutput();
    assertThat(run("return socket.readline(fd), socket.read(fd, 5)")).isEqualTo("line,false,rest");
    assertThat(run("return socket.disconnected(fd), socket.block(fd), socket.read(fd)"))
        .isEqualTo("true,false,false,");
    assertThat(
            run(
                "socket.write(fd, 'bye'); socket.close(fd); return socket.invalid(fd), socket.write(fd, 'x')"))
        .isEqualTo("true,false");
    assertThat(receive(client, 9)).isEqualTo("bye");
    assertThat(eval("return ends")).isEqualTo("1");
  }

  @Test
  void megabytesCrossInOrderBetweenTwoOfItsOwnSockets() {
    run(LISTEN);
    run("out = socket.open('127.0.0.1:' .. port)");
    until(() -> eval("return #accepted").equals("1"));
    assertThat(
            run(
                """
                local parts = {}
                for i = 1, 4000 do parts[i] = string.pack(">i4", i):rep(500); socket.write(out, parts[i]) end
                skynet.fork(socket.close, out)
                local all = socket.readall(socket.start(accepted[1]))
                return #all, all == table.concat(parts)
                """))
        .isEqualTo("8000000,true");
  }

  @Test
  void aServiceThatDoesNotReadHoldsThePeerBackUntilTheWriteLimitBreaksIt() {
    run(LISTEN);
    run(
        "out = socket.open('127.0.0.1', port); socket.warning(out, function(_, kib) warned = kib end)");
    until(() -> eval("return #accepted").equals("1"));
    run("socket.start(accepted[1]); block, sent = ('x'):rep(1 << 20), 0");
    until(
        () ->
            eval("sent = sent + 1; return sent > 200 or not socket.write(out, block)")
                .equals("true"));
    assertThat(Integer.parseInt(eval("return sent"))).isBetween(64, 120);
    assertThat(Integer.parseInt(eval("return warned"))).isGreaterThanOrEqualTo(32 * 1024);
    until(() -> !logged("over 67108864 bytes are unsent").isEmpty());
  }

  @Test
  void anAbandonedSocketOutlivesItsOwnerAndClosesWithTheNext() throws Exception {
    script(
        "agent.lua",
        """
        local skynet, socket = require "skynet", require "skynet.socket"
        skynet.dispatch("lua", function(_, _, fd, abandons)
          socket.start(fd)
          socket.write(fd, socket.readline(fd):upper())
          if abandons then socket.abandon(fd) end
          skynet.ret()
          skynet.exit()
        end)
        """);
    Socket client = accepted();
    send(client, "first\n");
    run("skynet.call(skynet.newservice 'agent', 'lua', fd, true)");
    expect(client, "FIRST");
    send(client, "second\n");
    run("skynet.call(skynet.newservice 'agent', 'lua', fd, false)");
    assertThat(receive(client, 99)).isEqualTo("SECOND");
  }

  @Test
  void aBufferOverItsLimitClosesTheSocket() throws Exception {
    Socket client = started();
    eval("socket.limit(fd, 8)");
    eval("skynet.fork(function() line = socket.readline(fd) end)");
    send(client, "no end of line");
    assertThat(receive(client, 1)).isEmpty();
    assertThat(eval("return line")).isEqualTo("false");
    assertThat(logged("socket buffer overflow")).hasSize(1);
  }

  @Test
  void closingWakesTheReader() throws Exception {
    Socket client = started();
    eval("skynet.fork(function() got = socket.read(fd) end)");
    assertThat(run("return socket.read(fd)")).contains("another coroutine is reading");
    assertThat(run("socket.shutdown(fd); socket.close(fd); return got")).isEqualTo("false");
    assertThat(receive(client, 1)).isEmpty();
  }

  @Test
  void connectionsOverTheLimitAreRefused() throws Exception {
    builder.set("limits.connections", "1");
    accepted();
    assertThat(receive(connect(eval("return port")), 1)).isEmpty();
    assertThat(eval("return #accepted")).isEqualTo("1");
  }

  @Test
  void mistakesAreNamed() {
    run(LISTEN);
    assertThat(run("socket.listen('127.0.0.1', port)"))
        .contains("Listen error on 127.0.0.1:", "in use");
    assertThat(run("socket.listen('127.0.0.1', 70000)")).contains("Invalid address");
    assertThat(run("socket.open('127.0.0.1')")).contains("Invalid address");
    assertThat(run("return socket.start(999)")).isEqualTo("nil,invalid socket");
    assertThat(run("socket.read(999)")).contains("hasn't started it");
    assertThat(run("socket.write(999)")).contains("takes a string");
    assertThat(run("socket.udp()")).contains("doesn't have yet");
  }

  @Test
  void aListenerClosesWithItsNode() {
    String port = run(LISTEN);
    node.restart();
    assertThatThrownBy(() -> connect(port)).isInstanceOf(ConnectException.class);
    assertThat(run("return socket.open('127.0.0.1', " + port + ")"))
        .startsWith("nil,")
        .contains("refused");
  }

  @Test
  void socketsNeedTheLeaveOfTheConf() {
    builder.set("plugins.lua.allow.sockets", "false");
    assertThat(run(LISTEN)).contains("plugins.lua.allow.sockets");
    assertThat(run("socket.open('127.0.0.1', 0)")).contains("plugins.lua.allow.sockets");
  }
}
