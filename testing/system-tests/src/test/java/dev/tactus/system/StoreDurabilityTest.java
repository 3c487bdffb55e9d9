package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreDurabilityTest {
  private static final int IN_FLIGHT = 50;

  @TempDir Path folder;

  @Test
  void aKillUnderWritesLosesNothingThatWasAcknowledged() throws IOException {
    try (ServerProcess server = new ServerProcess(folder).set("limits.messages_per_second", 0)) {
      PluginJars.plugin("ledger").resource("Ledger.java").writeTo(server.dropIn());
      server.start();

      for (int acknowledged : new int[] {137, 900, 1611}) {
        int sent = killAfter(acknowledged, server);
        server.start();
        try (WireClient client = WireClient.pack(server.tcpPort())) {
          List<String> found = entries(client);
          assertThat(found)
              .hasSizeBetween(acknowledged, sent)
              .isEqualTo(firstEntries(found.size()));
          assertThat(client.request(8, 3).path("data").asInt())
              .as("the count, which no torn or repeated write has moved")
              .isEqualTo(found.size());
        }
      }
      try (Stream<Path> unpacked = Files.list(storeFolder(server).resolve("native"))) {
        assertThat(unpacked).as("one library and its lock, whatever the kills left").hasSize(2);
      }
    }
  }

  @Test
  void aDamagedFileStopsTheStartWithOneClearLine() throws IOException {
    ServerProcess server = new ServerProcess(folder);
    Path file = Files.createDirectories(storeFolder(server)).resolve("store.db");
    Files.writeString(file, "not a database\n".repeat(100));
    TactusCommand.Result result = server.run("run");

    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains(file + " is damaged; restore it").doesNotContain("\tat ");
    assertThat(file).hasContent("not a database\n".repeat(100));
  }

  @Test
  void aJarThatCannotBeKeptStopsTheStartAndIsNotLeftOut() throws IOException {
    ServerProcess server = new ServerProcess(folder);
    Path builds = Files.createFile(Files.createDirectories(server.dataDir()).resolve("builds"));

    TactusCommand.Result result = server.run("run");

    assertThat(result.status()).isOne();
    assertThat(result.err()).startsWith("tactus: can't write " + builds).hasLineCount(1);
  }

  /** Writes from the first entry on, kills with more in flight, and returns how many were sent. */
  private static int killAfter(int acknowledged, ServerProcess server) throws IOException {
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      Deque<Integer> inFlight = new ArrayDeque<>();
      List<String> entries = firstEntries(acknowledged + IN_FLIGHT);
      for (String entry : entries) {
        inFlight.add(client.send(8, 1, entry));
        if (inFlight.size() > IN_FLIGHT) {
          JsonNode reply = client.reply(inFlight.remove());
          assertThat(reply.path("data").asBoolean()).as("%s", reply).isTrue();
        }
      }
      server.kill();
      return entries.size();
    }
  }

  private static List<String> firstEntries(int count) {
    return IntStream.range(0, count).mapToObj(i -> "entry " + (10_000 + i)).toList();
  }

  private static List<String> entries(WireClient client) throws IOException {
    List<String> entries = new ArrayList<>();
    for (JsonNode page = client.request(8, 2, "e").path("data");
        !page.isEmpty();
        page = client.request(8, 2, entries.get(entries.size() - 1)).path("data")) {
      page.forEach(entry -> entries.add(entry.asText()));
    }
    return entries;
  }

  private static Path storeFolder(ServerProcess server) {
    return server.dataDir().resolve("plugins/store-sqlite");
  }
}
