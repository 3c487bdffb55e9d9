package dev.tactus.core.room;

import dev.tactus.core.cluster.ClusterParts;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Build;
import dev.tactus.core.service.Workers;
import dev.tactus.core.session.Relay;
import dev.tactus.core.session.Seats;
import dev.tactus.core.value.Values;
import java.time.Duration;
import java.util.function.Consumer;

/** Makes a node's rooms part of a cluster's. Make it before any service starts. */
public final class FarRooms {
  private static final Duration ADOPTION_WAIT = Duration.ofMinutes(2);

  private final RoomHost host;
  private final GateSeats seats;
  private final Adoptions adoptions;
  private final Archivist archivist;

  /** {@code fetchBuild} brings a build from the directory, and throws if that can't be reached. */
  public FarRooms(
      RoomHost host,
      ClusterParts parts,
      Relay relay,
      Values values,
      Revival revival,
      Consumer<Build> fetchBuild) {
    Mesh mesh = parts.mesh();
    Finder finder = new Finder(host, parts);
    Signpost signpost = new Signpost(host, mesh, parts.offers(), parts.placement());
    this.host = host;
    this.seats = new GateSeats(host, mesh, relay, finder, values);
    this.adoptions = new Adoptions(host, parts, revival);
    this.archivist = new Archivist(parts, host.recorders, fetchBuild);
    host.venue = new FarVenue(host, mesh, signpost, finder, parts.journal(), archivist);
    new Porter(relay, values, signpost, finder, seats).start();
  }

  public Seats seats() {
    return seats;
  }

  public Adoptions adoptions() {
    return adoptions;
  }

  /** In place of a recovery: takes over what has no live owner, and opens the rooms to services. */
  public void start(Workers workers) {
    if (host.conf.does(Conf.Role.GAME)) {
      workers.await(adoptions.start(), ADOPTION_WAIT);
    }
    if (host.conf.does(Conf.Role.RECORD)) {
      archivist.start();
    }
    host.directory.onRecovered();
  }

  public void stop() {
    adoptions.stop();
    archivist.stop();
  }
}
