package dev.tactus.core.room;

import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.config.Conf;
import dev.tactus.core.match.Kind;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.session.Sessions;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Entropy;
import dev.tactus.core.value.Values;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The parts of a running node that rooms reach. Safe on any thread. */
public final class RoomHost {
  final Conf conf;
  final Services services;
  final Scheduler clock;
  final Sessions sessions;
  final RouteTable routes;
  final Stores stores;
  final RoomRegistry directory;
  final Entropy entropy;
  final GameIds ids;
  final Recorders recorders;
  final Executor blocking;
  final RoomTicker ticker;
  final TickMeters ticks;
  final Playbacks playbacks;
  final Values values;
  volatile Venue venue;

  public RoomHost(
      Conf conf,
      Services services,
      Sessions sessions,
      RouteTable routes,
      Stores stores,
      RoomRegistry directory,
      Entropy entropy,
      GameIds ids,
      Recorders recorders,
      Executor blocking,
      Kinds kinds,
      PluginScope core) {
    this.recorders = recorders;
    this.blocking = blocking;
    this.conf = conf;
    this.values = core.values();
    this.services = services;
    this.clock = services.clock();
    this.sessions = sessions;
    this.routes = routes;
    this.stores = stores;
    this.directory = directory;
    this.entropy = entropy;
    this.ids = ids;
    this.ticker = new RoomTicker(clock);
    this.ticks = new TickMeters(directory.meters);
    this.playbacks = new Playbacks(this, kinds, core);
    this.venue = new OwnVenue(directory, playbacks);
  }

  /** The service that answers the routes of type 1002. */
  public Service reception(ServiceCell cell) {
    return new RoomRoutes(this, cell);
  }

  /** The service of one kind. Its admission runs with {@code context}. */
  public Service lobby(Kind kind, ServiceCell cell, ServiceContext context) {
    Lobby lobby = new Lobby(this, kind, cell, context);
    directory.add(lobby);
    return lobby;
  }

  /** Moves to the current builds the rooms that those want. */
  public void offerNewBuilds() {
    directory.all().stream()
        .filter(room -> !room.lobby.isCurrent())
        .forEach(LiveRoom::offerNewBuild);
  }

  /** How many rooms and playbacks run on this generation's code. */
  public int countOn(PluginScope owner) {
    return (int)
            directory.held.values().stream()
                .filter(room -> room.kind.plugin().equals(owner))
                .count()
        + playbacks.countOn(owner);
  }

  /** A service's view. */
  public Rooms of(ServiceCell cell) {
    return new ServiceRooms(this, cell);
  }

  /** In place of a recovery: offers a record to all comers, and opens the rooms to services. */
  public void feature(PlaybackSource programme, double speed) {
    playbacks.feature(programme, speed);
    directory.onRecovered();
  }

  /** Suspends or closes the rooms while their players can still be answered, and then completes. */
  public CompletableFuture<Void> leaveAll() {
    directory.stopping = true;
    return Stages.all(directory.all().stream().map(LiveRoom::leaveForStop).toList());
  }
}
