package dev.tactus.bench;

import dev.tactus.bench.load.RelayLoad;
import dev.tactus.bench.plugin.Relay;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import java.io.IOException;
import java.util.List;

/** 100 recorded rooms of 10 over WebSocket, beside Colyseus, which records nothing. */
final class WebSocketRooms implements Benchmark {
  private static final int ROOMS = 100;
  static final int PLAYERS = ROOMS * Relay.PLAYERS;

  @Override
  public String name() {
    return "ws-rooms";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    BesideColyseus.Seating seating = (protocol, port) -> new RelayLoad(protocol, port, PLAYERS);
    try (BesideColyseus servers = new BesideColyseus(lab, ROOMS, PLAYERS * Relay.HERTZ, seating)) {
      return BesideColyseus.cpuAndJitter(servers.play(new Rounds(10, 5)), 0.5);
    }
  }
}
