package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GateTest extends SocketFixture {
  private String port;

  @BeforeEach
  void openGate() {
    script(
        "agent.lua",
        """
        local skynet, socket = require "skynet", require "skynet.socket"
        skynet.register_protocol {
          name = "client", id = skynet.PTYPE_CLIENT, unpack = skynet.tostring,
          dispatch = function(fd, source, frame)
            skynet.ignoreret()
            socket.write(fd, string.pack(">s2", frame) .. source)
          end,
        }
        """);
    port =
        run(
            """
            events, gate = {}, skynet.newservice "gate"
            skynet.dispatch("lua", function(_, _, _, event, from, detail)
              fd = from
              events[#events + 1] = event .. " " .. (detail or ""):gsub(":%d+$", "")
            end)
            return select(2, skynet.call(gate, "lua", "open", { address = "127.0.0.1", port = 0, maxclient = 1 }))
            """);
  }

  private void expectEvents(String... events) {
    until(() -> Integer.parseInt(eval("return #events")) >= events.length);
    assertThat(eval("local all = table.concat(events, '|'); events = {}; return all"))
        .isEqualTo(String.join("|", events));
  }

  private Socket opened() throws IOException {
    Socket client = connect(port);
    expectEvents("open 127.0.0.1");
    return client;
  }

  @Test
  void framesGoToTheWatchdogAndThenToTheAgent() throws Exception {
    Socket client = opened();
    send(client, "\0\2hi\0\0\0\5sp");
    run("skynet.call(gate, 'lua', 'accept', fd)");
    expectEvents("data hi", "data ");
    run("skynet.call(gate, 'lua', 'forward', fd, 7, skynet.newservice 'agent')");
    String longest = "\377\377" + "\200".repeat(65535);
    send(client, "lit");
    expect(client, "\0\5split7");
    send(client, longest);
    expect(client, longest + "7");
    client.close();
    expectEvents("close ");
  }

  @Test
  void aKickClosesTheConnectionAndFreesItsPlace() throws Exception {
    Socket first = opened();
    assertThat(receive(connect(port), 1)).isEmpty();
    run("skynet.call(gate, 'lua', 'kick', fd)");
    assertThat(receive(first, 1)).isEmpty();
    expectEvents("close ");
    Socket second = opened();
    run("skynet.call(gate, 'lua', 'accept', fd); skynet.call(gate, 'lua', 'kick', fd)");
    assertThat(receive(second, 1)).isEmpty();
    expectEvents("close ");
  }

  @Test
  void aResetIsAnError() throws Exception {
    Socket client = opened();
    run("skynet.call(gate, 'lua', 'accept', fd)");
    send(client, "\0\1a");
    expectEvents("data a");
    client.setSoLinger(true, 0);
    client.close();
    until(() -> eval("return #events").equals("1"));
    assertThat(eval("return events[1]")).startsWith("error ").contains("reset");
  }

  @Test
  void aClosedGateKeepsItsConnectionsUntilItEnds() throws Exception {
    Socket client = opened();
    run("skynet.call(gate, 'lua', 'close')");
    assertThat(run("return socket.open('127.0.0.1', " + port + ")")).contains("refused");
    run("socket.write(fd, 'still here'); skynet.kill(gate)");
    assertThat(receive(client, 99)).isEqualTo("still here");
  }
}
