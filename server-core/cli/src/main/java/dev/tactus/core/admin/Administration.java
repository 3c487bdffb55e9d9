package dev.tactus.core.admin;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.core.plugin.CommandService;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Services;
import dev.tactus.core.session.PlayerAdmin;
import dev.tactus.spi.admin.AdminCommand;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PlayerControl;
import dev.tactus.spi.admin.RecordControl;
import dev.tactus.spi.admin.RoomControl;
import dev.tactus.spi.admin.ServiceControl;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** The node's {@link NodeControl}. It tracks the node's state, and delegates the rest. */
public final class Administration implements NodeControl {
  private final Plugins plugins;
  private final Services running;
  private final PluginScope core;
  private final Drain drain;
  private final ServiceAdmin services;
  private final RoomAdmin rooms;
  private final Health health;
  private final PlayerAdmin players;
  private final RecordAdmin records;
  private final Backup backup;
  private volatile State life = State.STARTING;

  public Administration(
      Plugins plugins,
      Services running,
      PluginScope core,
      Drain drain,
      ServiceAdmin services,
      RoomAdmin rooms,
      Health health,
      PlayerAdmin players,
      RecordAdmin records,
      Backup backup) {
    this.plugins = plugins;
    this.running = running;
    this.core = core;
    this.drain = drain;
    this.services = services;
    this.rooms = rooms;
    this.health = health;
    this.players = players;
    this.records = records;
    this.backup = backup;
  }

  /** The node has become ready, or has begun to stop. */
  public void enter(State next) {
    life = next;
  }

  @Override
  public State state() {
    State now = life;
    return now == State.READY && drain.isOn() ? State.DRAINING : now;
  }

  @Override
  public CompletionStage<Void> check(Part part) {
    return health.check(part);
  }

  @Override
  public synchronized CompletionStage<Integer> drain() {
    if (life != State.READY) {
      return failedFuture(
          new TactusException(409, "not_ready", "The node is starting or stopping."));
    }
    return drain.begin();
  }

  @Override
  public synchronized void undrain() {
    if (state() == State.DRAINING) {
      drain.end();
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
    return CommandService.run(running, core, command, arguments);
  }

  @Override
  public void backUp(OutputStream out) throws IOException {
    backup.writeTo(out);
  }
}
