package dev.tactus.core.room;

import dev.tactus.core.cluster.ClusterParts;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Build;
import dev.tactus.core.service.Workers;
import dev.tactus.core.session.Relay;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.value.Values;
import java.time.Duration;
import java.util.function.Consumer;

/** Makes a node's rooms part of a cluster's. Make it before any service starts. */
public final class FarRooms {
  private static final Duration ADOPTION_WAIT = Duration.ofMinutes(2);

  private final RoomHost host;
  private final GateSeats seats;
  private final Failover adoptions;
  private final RecordArchiver archiver;

  /** {@code fetchBuild} brings a build from the directory, and throws if that can't be reached. */
  public FarRooms(
      RoomHost host,
      ClusterParts parts,
      Relay relay,
      Values values,
      RoomRestorer revival,
      Consumer<Build> fetchBuild) {
    Mesh mesh = parts.mesh();
    Finder finder = new Finder(host, parts);
    JoinBalancer signpost = new JoinBalancer(host, mesh, parts.capabilities(), parts.placement());
    this.host = host;
    this.seats = new GateSeats(host, mesh, relay, finder, values);
    this.adoptions = new Failover(host, parts, revival);
    this.archiver = new RecordArchiver(parts, host.recorders, fetchBuild);
    host.venue = new FarVenue(host, mesh, signpost, finder, parts.journal(), archiver);
    new RoomRequestRouter(relay, values, signpost, finder, seats).start();
  }

  public RoomRouter seats() {
    return seats;
  }

  public Failover adoptions() {
    return adoptions;
  }

  /** In place of a recovery: takes over what has no live owner, and opens the rooms to services. */
  public void start(Workers workers) {
    if (host.conf.does(Conf.Role.GAME)) {
      workers.await(adoptions.start(), ADOPTION_WAIT);
    }
    if (host.conf.does(Conf.Role.RECORD)) {
      archiver.start();
    }
    host.directory.onRecovered();
  }

  public void stop() {
    adoptions.stop();
    archiver.stop();
  }
}
