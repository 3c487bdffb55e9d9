package dev.tactus.core.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.core.plugin.CommandService;
import dev.tactus.core.plugin.Host;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.room.RoomAdmin;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.session.PlayerAdmin;
import dev.tactus.spi.admin.AdminCommand;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PlayerControl;
import dev.tactus.spi.admin.RecordControl;
import dev.tactus.spi.admin.RoomControl;
import dev.tactus.spi.admin.ServiceControl;
import dev.tactus.spi.auth.Authenticator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** The node's {@link NodeControl}: it keeps the node's state, and leads to the other parts. */
public final class Administration implements NodeControl {
  private final Host host;
  private final Plugins plugins;
  private final PluginScope core;
  private final Supplier<Optional<? extends Peers>> peers;
  private final ServiceAdmin services;
  private final RoomAdmin rooms;
  private final PlayerAdmin players;
  private final RecordAdmin records;
  private final Backup backup;
  private volatile State life = State.STARTING;
  private volatile boolean draining;

  public Administration(
      Host host,
      Plugins plugins,
      Kinds kinds,
      PluginScope core,
      Supplier<Optional<? extends Peers>> peers) {
    this.host = host;
    this.plugins = plugins;
    this.core = core;
    this.peers = peers;
    this.services = new ServiceAdmin(host.services(), host.blocking());
    this.rooms = new RoomAdmin(host.rooms(), () -> peers.get().map(Peers::adoptions));
    this.players =
        new PlayerAdmin(
            host.gateway(), host.stores(), () -> plugins.extensions(Authenticator.class));
    this.records = new RecordAdmin(host, rooms, kinds);
    this.backup = new Backup(host.conf().dataDir(), host.stores()::backend, rooms::journal);
  }

  /** The node has become ready, or has begun to stop. */
  public void enter(State next) {
    life = next;
  }

  @Override
  public State state() {
    State now = life;
    return now == State.READY && draining ? State.DRAINING : now;
  }

  @Override
  public synchronized CompletionStage<Integer> drain() {
    if (life != State.READY) {
      return failedFuture(
          new TactusException(409, "not_ready", "The node is starting or stopping."));
    }
    draining = true;
    // Players who drop out of a match on a node that runs alone have no other way back in.
    host.gateway().setAdmitting(host.conf().cluster() == null);
    return peers
        .get()
        .map(Peers::drain)
        .orElse(completedFuture(null))
        .thenApply(moved -> closeToRooms());
  }

  /** Only once the other nodes have heard, or a room that they had placed here would be refused. */
  private synchronized int closeToRooms() {
    rooms.setDraining(draining);
    return rooms.count();
  }

  @Override
  public synchronized void undrain() {
    if (state() == State.DRAINING) {
      draining = false;
      rooms.setDraining(false);
      host.gateway().setAdmitting(true);
      peers.get().ifPresent(others -> others.setDraining(false));
    }
  }

  @Override
  public ServiceControl services() {
    return services;
  }

  @Override
  public RoomControl rooms() {
    return rooms;
  }

  @Override
  public PlayerControl players() {
    return players;
  }

  @Override
  public RecordControl records() {
    return records;
  }

  @Override
  public Map<String, String> logLevels() {
    return LogLevels.all();
  }

  @Override
  public void setLogLevel(String logger, String level) {
    LogLevels.set(logger, level);
  }

  @Override
  public List<CommandInfo> commands() {
    return plugins.all().stream()
        .flatMap(
            plugin ->
                plugin.extensions(AdminCommand.class).stream()
                    .map(
                        one ->
                            new CommandInfo(
                                one.name(), plugin.id(), one.usage(), one.description())))
        .sorted(Comparator.comparing(CommandInfo::name))
        .toList();
  }

  @Override
  public CompletionStage<JsonNode> run(String command, List<String> arguments) {
    return CommandService.run(host.services(), core, command, arguments);
  }

  @Override
  public void backUp(OutputStream out) throws IOException {
    backup.writeTo(out);
  }
}
