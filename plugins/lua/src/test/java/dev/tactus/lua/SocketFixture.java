package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Real loopback sockets against a node whose services run only while a test waits for them. */
abstract class SocketFixture extends LuaFixture {
  private final List<Socket> clients = new ArrayList<>();

  @BeforeEach
  void allowSockets() {
    builder.set("plugins.lua.allow.sockets", "true");
  }

  @AfterEach
  void closeClients() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
  }

  /** Runs code that may wait for the network, and returns its results with commas between. */
  String run(String code) {
    eval(
        """
        socket, outcome = require "skynet.socket", false
        skynet.fork(function()
          local results = table.pack(pcall(function() %s end))
          for i = 2, results.n do results[i] = tostring(results[i]) end
          outcome = table.concat(results, ",", 2)
        end)
        """
            .formatted(code));
    until(() -> eval("return outcome ~= false").equals("true"));
    return eval("return outcome");
  }

  void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              node.settle();
              return condition.call();
            });
  }

  Socket connect(String port) throws IOException {
    Socket client = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    clients.add(client);
    client.setTcpNoDelay(true);
    return client;
  }

  static void send(Socket client, String bytes) throws IOException {
    client.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  /** This many bytes, or fewer if the stream ends. */
  String receive(Socket client, int count) throws Exception {
    FutureTask<byte[]> reading = new FutureTask<>(() -> client.getInputStream().readNBytes(count));
    new Thread(reading).start();
    until(reading::isDone);
    return new String(reading.get(), ISO_8859_1);
  }

  void expect(Socket client, String bytes) throws Exception {
    assertThat(receive(client, bytes.length())).isEqualTo(bytes);
  }
}
