package dev.tactus.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.Faulty;
import dev.tactus.bench.rig.Deployment;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;

/** A match with a bug, and the player who sets it off. They log in again for each message. */
record FaultyMatch(Deployment site, String device, String room) {
  static FaultyMatch create(Deployment site, boolean snapshots) throws IOException {
    return create(site, Faulty.KIND, new Faulty.Options(snapshots));
  }

  static FaultyMatch create(Deployment site, String kind, Object options) throws IOException {
    String device = UUID.randomUUID().toString();
    try (Caller caller = new Caller(site.gate().port())) {
      login(caller, device);
      JsonNode made = caller.call(1002, 2, Map.of("kind", kind, "options", options));
      return new FaultyMatch(site, device, made.path("room").asText());
    }
  }

  private static void login(Caller caller, String device) throws IOException {
    caller.call(1001, 2, Map.of("method", "guest", "device", device));
  }

  /** It doesn't wait for the reply, which may never come. */
  void send(int action, Object data) throws IOException {
    try (Caller caller = new Caller(site.gate().port())) {
      login(caller, device);
      caller.send(Map.of("type", 1003, "action", action, "room", room, "data", data));
    }
  }

  /** Returns the whole reply, whatever its code. */
  JsonNode ask(int action, Object data) throws IOException {
    try (Caller caller = new Caller(site.gate().port())) {
      login(caller, device);
      return caller.ask(Map.of("type", 1003, "action", action, "room", room, "data", data));
    }
  }
}
