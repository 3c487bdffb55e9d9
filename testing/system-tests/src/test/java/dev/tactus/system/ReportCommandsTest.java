package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator sees a failed close report, and a fixed jar gets it. */
class ReportCommandsTest {
  private static final String CLERK =
      """
      import dev.tactus.api.*;
      import dev.tactus.api.room.*;
      import dev.tactus.api.service.*;
      import java.util.List;

      @org.pf4j.Extension
      public class Clerk implements RoomProvider, ServiceProvider {
        public List<RoomType> rooms(PluginContext plugin) {
          return List.of(RoomType.of("brief", room -> {
            room.on(1, Void.class, (player, none) -> room.finish());
            return new Room() {};
          }).reportTo("clerk"));
        }

        public List<ServiceType> services(PluginContext plugin) {
          return List.of(ServiceType.atBoot("clerk", context -> {
            context.on(RoomClosed.METHOD, RoomClosed.class, call -> { %s });
            return new Service() {};
          }));
        }
      }
      """;

  private static void install(ServerProcess server, String handler) throws IOException {
    PluginJars.plugin("clerk").source(CLERK.formatted(handler)).writeTo(server.dropIn());
  }

  @Test
  void aFailedReportIsListedUntilAReloadDeliversIt(@TempDir Path folder) throws IOException {
    try (ServerProcess server = new ServerProcess(folder)) {
      install(server, "throw new IllegalStateException(\"a bug\");");
      server.start();
      String room;
      try (WireClient ann = WireClient.pack(server.tcpPort())) {
        ann.request(1001, 2, Map.of("method", "guest", "device", "the test device of ann"));
        room = ann.request(1002, 2, Map.of("kind", "brief")).at("/data/room").asText();
        ann.request(1003, 1);
      }
      server.awaitLog("The close report of room " + room + " is kept");
      assertThat(server.run("admin", "reports").out()).contains(room, "brief", "clerk");
      assertThat(server.run("admin", "redeliver", room).status()).isNotZero();

      install(server, "call.reply();");
      server.awaitLog("The close report of room " + room + " has been delivered");
      assertThat(server.run("admin", "reports").out()).isEqualToIgnoringNewLines("None");
    }
  }
}
