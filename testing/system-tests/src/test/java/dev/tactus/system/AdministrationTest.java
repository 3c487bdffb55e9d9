package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static dev.tactus.system.RaceFixture.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.client.Client;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import dev.tactus.client.Room;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's orders to real nodes. */
class AdministrationTest {
  private static final int START = 1;
  private static final int PAID = 2;
  private static final int STOP = 3;

  private static final int NODE_1 = 71;
  private static final int NODE_2 = 72;
  private static final int BACK_UP = 1;
  private static final int BAN = 2;
  private static final int ANNOUNCE = 3;
  private static final int DRAIN = 4;
  private static final int COUNT_ROOMS = 5;
  private static final int MOVE = 6;

  @TempDir Path folder;

  private static Client connect(ServerProcess node) {
    return new Client(
        "tcp://127.0.0.1:" + node.tcpPort(), new Options().requestTimeout(TactusCommand.PATIENCE));
  }

  private static CompletableFuture<?> login(Client client, String name) {
    return client.login(Map.of("method", "guest", "device", "the test device of " + name));
  }

  private static long paidIn(Room room) {
    return room.request(PAID, null).join().as(Long.class);
  }

  private static int roomsOn(int node, Client client) {
    return client.request(node, COUNT_ROOMS, null).join().as(Integer.class);
  }

  @Test
  void aBackupTakenWhileAMatchPaysIsRestoredAndPlayedOnWithEachCoinPaidOnce() throws IOException {
    Path backup = folder.resolve("backup.zip");
    try (ServerProcess old = new ServerProcess(folder.resolve("old")).set("server.id", 1);
        ServerProcess restored = new ServerProcess(folder.resolve("new")).set("server.id", 1)) {
      PluginJars.plugin("operator").resource("Operator.java").writeTo(old.dropIn());
      String id;
      long before;
      try (Client ann = connect(old.start())) {
        login(ann, "ann").join();
        Room room = ann.create("mint", new Join()).join();
        id = room.id();
        room.request(START, null).join();
        eventually(() -> assertThat(paidIn(room)).isGreaterThan(20));
        before = paidIn(room);
        ann.request(NODE_1, BACK_UP, backup.toString()).join();
        old.kill();
      }

      unpack(backup, restored.dataDir());
      // Another build, so the match's own can come from the backup alone.
      PluginJars.plugin("operator")
          .resource("Operator.java")
          .manifest("Plugin-Version", "2.0.0")
          .writeTo(restored.dropIn());
      try (Client ann = connect(restored.start())) {
        login(ann, "ann").join();
        Room room = ann.join(id).join();
        CompletableFuture<Room.Closed> closed = new CompletableFuture<>();
        room.onClosed(closed::complete);
        room.request(STOP, null).join();
        eventually(() -> assertThat(closed).isDone());

        long paid = closed.join().outcome().as(Long.class);
        assertThat(paid).isGreaterThan(before);
        assertThat(ann.request(7, 1, null).join().as(Long.class)).isEqualTo(paid);
      }
    }
  }

  private static void unpack(Path backup, Path dataDir) throws IOException {
    try (ZipFile zip = new ZipFile(backup.toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        Path file = dataDir.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip.getInputStream(entry), file);
      }
    }
  }

  @Test
  void ordersAtOneNodeHoldInTheWholeCluster() throws IOException {
    try (ClusterProcesses cluster = new ClusterProcesses(folder, RedisProcess.Mode.STANDALONE)) {
      PluginJars.plugin("operator").resource("Operator.java").writeTo(cluster.dropIn());
      ServerProcess one = cluster.node(1, "mgr", "gate", "login", "game");
      ServerProcess two = cluster.node(2, "gate", "game");
      ClusterProcesses.start(one, two);
      try (Client ann = connect(one);
          Client bob = connect(two);
          Client again = connect(two)) {
        login(ann, "ann").join();
        String banned = login(bob, "bob").join().toString();
        List<String> heard = new CopyOnWriteArrayList<>();
        bob.onAnnouncement(heard::add);
        bob.onKicked(heard::add);

        ann.request(NODE_1, ANNOUNCE, "Be kind").join();
        ann.request(NODE_1, BAN, banned).join();
        eventually(() -> assertThat(heard).containsExactly("Be kind", "banned"));
        assertThat(failureOf(login(again, "bob"))).contains("You are banned: rude");

        Path backup = folder.resolve("backup.zip");
        assertThat(failureOf(ann.request(NODE_1, BACK_UP, backup.toString()))).contains("Redis");
        assertThat(backup).isEmptyFile();

        Room room = ann.create("mint", new Join()).join();
        if (roomsOn(NODE_2, ann) == 1) {
          ann.request(NODE_2, MOVE, room.id()).join();
        }
        ann.request(NODE_1, MOVE, room.id()).join();
        assertThat(roomsOn(NODE_2, ann)).isEqualTo(1);

        assertThat(ann.request(NODE_2, DRAIN, null).join().as(Integer.class)).isZero();
        assertThat(roomsOn(NODE_1, ann)).isEqualTo(1);
        assertThat(paidIn(room)).isZero();
        try (Socket refused = new Socket(InetAddress.getLoopbackAddress(), two.tcpPort())) {
          refused.setSoTimeout(10_000);
          assertThat(refused.getInputStream().read()).isEqualTo(-1);
        }
      }
    }
  }
}
