package dev.tactus.simulation.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.net.Ingress;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.core.service.Stages;
import dev.tactus.core.value.Entropy;
import dev.tactus.simulation.game.TestGame;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.NodeProcess;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.admin.RoomControl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One machine, on which an operator starts, reloads and stops a real node. Those three block, as
 * they do in production, and the rest of the cluster runs meanwhile.
 */
public final class Host {
  /** The part of the conf that may differ from node to node. {@code mgrs} are hosts' numbers. */
  public record Identity(int serverId, List<Conf.Role> roles, List<Integer> mgrs, String secret) {}

  private interface MainThreadWork {
    void run() throws IOException;
  }

  public final int number;
  public final Identity identity;

  private final Cluster cluster;
  private final EventQueue events;
  private final Path dataDir;
  private NodeProcess process;
  private @Nullable Node node;
  private boolean isBusy;
  private int build = 1;

  Host(int number, Identity identity, Cluster cluster, Path dataDir) {
    this.number = number;
    this.identity = identity;
    this.cluster = cluster;
    this.events = cluster.events;
    this.dataDir = dataDir;
    this.process = new NodeProcess(number, events);
    process.exit();
  }

  public boolean has(Conf.Role role) {
    return identity.roles().contains(role);
  }

  /** The latest process, which may have ended. */
  public NodeProcess process() {
    return process;
  }

  /** The node, from the end of its boot to the end of its process. */
  public Optional<Node> node() {
    return Optional.ofNullable(node);
  }

  /** The build of the game that it runs, or will start with. */
  public int build() {
    return build;
  }

  /** Whether the node has booted, and is not frozen, reloading or stopping. */
  public boolean takesOrders() {
    return node != null && !isBusy && !process.frozen.holds();
  }

  /** Boots a node. If that refuses to start, this gives its reason. */
  public Optional<String> tryStart() {
    NodeProcess own = new NodeProcess(number, events);
    process = own;
    return onMainThread(
        "starts",
        () -> {
          Node booting =
              new Node(dataDir, cluster.settings.confOf(identity, dataDir), machineOf(own));
          booting.startEmbedded(List.of(cluster.backendFor(own), game(build)));
          booting.plugins().faults().forEach(events::fail);
          booting
              .plugins()
              .shared()
              .stopAsked()
              .thenRun(() -> events.fail(this + " has stopped by itself"));
          node = booting;
        });
  }

  public void start() {
    tryStart().ifPresent(why -> events.fail(this + " refuses to start: " + why));
  }

  private Machine machineOf(NodeProcess own) {
    return new Machine(
        own,
        own,
        own::executeBlocking,
        own,
        own::executeReplay,
        (conf, loops) -> cluster.network.of(own),
        (request, over) -> failedFuture(new IOException("a simulation has no web")),
        new Entropy(new Random(events.random.nextLong())),
        () -> {});
  }

  private PluginSource game(int version) {
    return new MemoryPlugin(
        TestGame.ID, "build: " + version, List.of(new TestGame(cluster.checks)));
  }

  /**
   * Puts this build of the game in place of the running one, and returns whether that has worked.
   */
  public boolean reload(int next) {
    Node running = node().orElseThrow();
    int before = build;
    onMainThread(
        "reloads to build " + next,
        () -> {
          if (running.reloader().replace(game(next)).get(0).result()
              == PluginControl.Result.RELOADED) {
            build = next;
          }
        });
    return build != before;
  }

  /** Stops the node as SIGTERM does. */
  public void stop() {
    NodeProcess own = process;
    onMainThread("stops", node().orElseThrow()::close);
    if (own.isAlive()) {
      kill();
    }
  }

  public void kill() {
    events.log(() -> this + " exits");
    node = null;
    isBusy = false;
    process.exit();
  }

  /** Begins a drain, and returns what ends it. */
  public Runnable drain() {
    NodeControl control = node().orElseThrow().control();
    NodeProcess own = process;
    own.enter(control::drain);
    return () ->
        own.execute(
            () -> {
              if (control.state() == NodeControl.State.DRAINING) {
                control.undrain();
              }
            });
  }

  boolean servesHall() {
    return node().stream()
        .flatMap(running -> running.summary().routes().stream())
        .anyMatch(route -> route.type() == TestGame.HALL);
  }

  /** The ids of the rooms that are open here. */
  public List<String> rooms() {
    return node().stream()
        .flatMap(
            running -> running.control().rooms().list("", "", NodeControl.PAGE).rooms().stream())
        .map(RoomControl.Entry::room)
        .toList();
  }

  /** Has a room move, unless it is refused, as it is when there is no other node. */
  public void move(String room, OptionalInt target) {
    RoomControl rooms = node().orElseThrow().control().rooms();
    process.enter(() -> Stages.attempt(() -> rooms.move(room, target)));
  }

  /** Sends a GET to the node's HTTP routes. */
  public CompletableFuture<HttpResponse> get(String path) {
    Ingress ingress = node().orElseThrow().ingress();
    CompletableFuture<HttpResponse> response = new CompletableFuture<>();
    process.execute(() -> Stages.forward(ingress.serve(HttpRequest.of("GET", path)), response));
    return response;
  }

  private Optional<String> onMainThread(String what, MainThreadWork work) {
    NodeProcess own = process;
    events.log(() -> this + " " + what);
    isBusy = true;
    try {
      own.enter(
          () -> {
            try {
              work.run();
            } catch (IOException refusal) {
              throw new UncheckedIOException(refusal);
            }
          });
    } catch (NodeProcess.Killed killed) {
      events.log(() -> this + " was killed while it " + what);
    } catch (UncheckedIOException refusal) {
      kill();
      return Optional.of(String.valueOf(requireNonNull(refusal.getCause()).getMessage()));
    }
    if (own.isAlive()) {
      isBusy = false;
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return "node " + number;
  }
}
