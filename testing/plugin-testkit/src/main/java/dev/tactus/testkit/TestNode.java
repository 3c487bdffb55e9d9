package dev.tactus.testkit;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Metrics;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.auth.GuestAuthenticator;
import dev.tactus.auth.JwtAuthenticator;
import dev.tactus.auth.PasswordAuthenticator;
import dev.tactus.codec.json.JsonCodec;
import dev.tactus.core.badnetwork.BadNetwork;
import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.io.RealWeb;
import dev.tactus.core.io.Web;
import dev.tactus.core.net.Link;
import dev.tactus.core.net.WebResponse;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.Values;
import dev.tactus.recorder.FileRecorder;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.wire.Codec;
import dev.tactus.store.sqlite.SqliteStore;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A node that a test steps by hand.
 *
 * <pre>{@code
 * try (TestNode node = TestNode.builder().plugin("shop", ShopPlugin.class).start()) {
 *   Price price = node.connect().request(7, 1, new Item("sword"), Price.class);
 *   node.advance(Duration.ofMinutes(5));
 * }
 * }</pre>
 */
public final class TestNode implements AutoCloseable {
  final Simulation simulation = new Simulation();
  final Values values = new Values();
  private final Path home;
  private final Conf conf;
  private final List<ClassPathPlugin> plugins;
  private final Random entropy;
  private final boolean verifiesMatches;
  private final Web web;
  private final List<MemoryLink> links = new ArrayList<>();
  private final NetworkConditions conditions;

  /** Apart from the node's own randomness, so that a bad network changes no id. */
  private final Random networkSeeds;

  private @Nullable MemoryListener datagramListener;
  private Node node;

  private TestNode(Path home, Conf conf, Builder choices) {
    this.verifiesMatches = choices.verifiesMatches;
    this.web =
        requireNonNullElseGet(
            choices.web, () -> new RealWeb(simulation, conf.limits().maxFetchBytes()));
    this.home = home;
    this.conf = conf;
    this.plugins = new ArrayList<>(choices.plugins);
    this.entropy = new Random(choices.seed);
    this.conditions = choices.conditions;
    this.networkSeeds = new Random(choices.seed);
    this.node = boot();
  }

  /** The kinds of room that the node can replay. */
  Kinds kinds() {
    return node.kinds();
  }

  private Node boot() {
    datagramListener = null;
    Node booting = new Node(home, conf, Machine.simulated(simulation, entropy, web));
    try {
      booting.startEmbedded(MendedPlugin.among(plugins));
      List<String> faults = booting.plugins().faults();
      if (!faults.isEmpty()) {
        throw new IllegalStateException(String.join("\n", faults));
      }
      settle();
      return booting;
    } catch (IOException | RuntimeException failure) {
      booting.close();
      throw failure instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(failure.getMessage(), failure);
    }
  }

  /**
   * Begins with the JSON codec, the store, the recorder, {@code debug: true}, and no limit on rate
   * or idle time.
   */
  public static Builder builder() {
    return new Builder();
  }

  /** Opens a client's connection. */
  public TestClient connect() {
    return new TestClient(
        this, new BadNetwork(conditions, simulation, new Random(networkSeeds.nextLong())));
  }

  /** Opens a connection and logs in as a guest. The same name is the same player. */
  public TestClient login(String name) {
    TestClient client = connect();
    client.logIn(name, Protocol.DELTAS);
    return client;
  }

  MemoryLink link(BadNetwork network, Consumer<byte[]> toClient) {
    MemoryLink link = new MemoryLink(simulation, toClient);
    link.attach(network.connect(link, delayed -> accept(delayed, "127.0.0.1")));
    links.add(link);
    return link;
  }

  /** The node offers no datagrams until the first call. */
  MemoryListener datagramListener() {
    if (datagramListener == null) {
      datagramListener = new MemoryListener();
      node.datagrams().offer(MemoryListener.TRANSPORT, datagramListener);
    }
    return datagramListener;
  }

  Link.Handler accept(Link link, String address) {
    Codec codec = node.plugins().extensions(Codec.class).get(0);
    return node.ingress().accept(link, codec, "test", address);
  }

  <T> T read(@Nullable JsonNode data, Class<T> type) {
    return values.dataType(type).read(values.pack(data));
  }

  /**
   * Puts a new build in place of a plugin, as dropping its jar in would, and throws if that can't
   * start. The old build drains as the clock moves. A restart runs the new one.
   */
  public void reload(String id, Object extension, Object... more) {
    ClassPathPlugin build = ClassPathPlugin.of(id, extension, more);
    PluginSource source = MendedPlugin.among(List.of(build)).get(0);
    for (PluginControl.Outcome outcome : node.reloader().replace(source)) {
      if (outcome.result() == PluginControl.Result.FAILED
          || outcome.result() == PluginControl.Result.NEEDS_RESTART) {
        throw new IllegalStateException(outcome.message());
      }
    }
    plugins.removeIf(old -> old.descriptor().getPluginId().equals(id));
    plugins.add(build);
    settle();
  }

  /** Stops the node as SIGTERM would, and starts it again on the same data. */
  public void restart() {
    node.close();
    node = boot();
  }

  /**
   * Ends the node as {@code kill -9} would, with whatever is ready left undone, and starts it
   * again.
   */
  public void crash() {
    crash(() -> {});
  }

  /** As {@link #crash()}, and runs {@code whileDown} before the start: to damage a record, say. */
  public void crash(Runnable whileDown) {
    links.forEach(MemoryLink::sever);
    links.clear();
    simulation.clear();
    node.abandon();
    simulation.clear();
    whileDown.run();
    node = boot();
  }

  /**
   * Runs the smallest possible step: one service's turn, one write or one timer. With {@link
   * #crash}, this lets a test try every point at which a process may die.
   */
  public void step() {
    simulation.step();
  }

  /**
   * The files of the matches so far, running or finished, by name. They go when the node closes.
   */
  public List<Path> records() {
    return Replays.in(conf.dataDir().resolve("records"));
  }

  /**
   * Replays a record on this node's plugins, whichever build made it, and throws an {@link
   * AssertionError} if it differs.
   */
  public void verify(Path record) {
    Replays.verifyOn(MendedPlugin.among(plugins), node, record);
  }

  /** Sends a request to the HTTP routes, moving the clock if the answer takes time. */
  public HttpResponse http(HttpRequest request) {
    Optional<WebResponse> page = node.ingress().page(request);
    if (page.isPresent()) {
      return page.get().copy();
    }
    CompletableFuture<HttpResponse> response = node.ingress().serve(request).toCompletableFuture();
    simulation.advanceUntil(response::isDone, Durations.FOREVER);
    return response.join();
  }

  /** Moves the clock, running every timer and tick on the way. */
  public void advance(Duration time) {
    simulation.advance(time);
  }

  /** Moves the clock with nothing running. Inside a callback, that makes the callback slow. */
  public void stall(Duration time) {
    simulation.stall(time);
  }

  /** Runs all that is ready, without moving the clock. */
  public void settle() {
    simulation.settle();
  }

  /** The node's wall clock. */
  public Instant now() {
    return simulation.now();
  }

  /** The sum of the meters with this name and these tags, given as alternating keys and values. */
  public double metric(String name, String... tags) {
    return node.metrics().stream()
        .filter(reading -> reading.name().equals(name))
        .filter(
            reading ->
                IntStream.range(0, tags.length / 2)
                    .allMatch(i -> tags[2 * i + 1].equals(reading.tags().get(tags[2 * i]))))
        .mapToDouble(Metrics.Reading::value)
        .sum();
  }

  /** Stops the node as SIGTERM would, and deletes its data. */
  @Override
  public void close() {
    try {
      if (verifiesMatches) {
        settle();
        records().forEach(record -> Replays.verify(kinds(), record));
      }
    } finally {
      node.close();
      delete(home.toFile());
    }
  }

  private static void delete(File file) {
    if (!Files.isSymbolicLink(file.toPath())) {
      Arrays.stream(requireNonNullElse(file.listFiles(), new File[0])).forEach(TestNode::delete);
    }
    file.delete();
  }

  /** Chooses a node's plugins and conf. */
  public static final class Builder {
    private final List<ClassPathPlugin> plugins = new ArrayList<>();
    private final List<String> overrides = new ArrayList<>();

    private @Nullable Web web;
    private NetworkConditions conditions = NetworkConditions.PERFECT;
    private long seed;
    private boolean verifiesMatches;

    private Builder() {
      plugin("codec-json", JsonCodec.class);
      plugin("store-sqlite", SqliteStore.class);
      set("plugins.store-sqlite.sync", "false");
      plugin("recorder", FileRecorder.class);
      set("plugins.recorder.sync", "false");
      set("records.verify", "false");
      set("debug", "true");
      set("limits.messages_per_second", "0");
      set("limits.idle_timeout", "365d");
      plugin("auth", GuestAuthenticator.class, PasswordAuthenticator.class, JwtAuthenticator.class);
    }

    /**
     * Adds a plugin. Its {@code defaults.yaml} is the one in the same jar or classes folder.
     *
     * <p>Rooms run as in production, on a mended copy of their classes, whose static fields are not
     * the test's. An object that has fields, or a lambda, belongs to the test, and runs as it is.
     *
     * @param extension an extension's class, or an extension that the test has made
     */
    public Builder plugin(String id, Object extension, Object... more) {
      plugins.add(ClassPathPlugin.of(id, extension, more));
      return this;
    }

    /** Sets a conf key, as {@code --set} does. */
    public Builder set(String key, String value) {
      overrides.add(key + "=" + value);
      return this;
    }

    /**
     * Seeds the node's ids, its rooms' randomness and a bad network, which are the same in each
     * run. Default: 0.
     */
    public Builder seed(long value) {
      seed = value;
      return this;
    }

    /**
     * Gives every client a bad network. Its states and inputs then travel in datagrams, which are
     * lost and reordered; on its connection, a loss is a stall. Default: a perfect one.
     *
     * @param latency the round trip, of up to 5 s
     * @param jitter the most by which a round trip is longer or shorter than that
     * @param loss the share of packets that are lost each way, from 0 to 0.9
     */
    public Builder network(Duration latency, Duration jitter, double loss) {
      conditions = new NetworkConditions(latency, jitter, loss);
      return this;
    }

    /**
     * Makes {@link TestNode#close} replay every match, and throw an {@link AssertionError} if one
     * differs.
     */
    public Builder verifyMatches() {
      verifiesMatches = true;
      return this;
    }

    /**
     * Has {@code server} answer every {@code fetch}, in place of the network. If it throws or its
     * stage fails, the fetch gets 502; if the stage stays open, 504 at the request's timeout.
     */
    public Builder onFetch(Function<HttpRequest, CompletionStage<HttpResponse>> server) {
      web = (request, over) -> CompletableFuture.completedStage(request).thenCompose(server);
      return this;
    }

    /** Starts the node, and throws if the conf is wrong or any plugin fails. */
    public TestNode start() {
      Path home = temporaryFolder();
      try {
        Conf conf = new ConfReader(home, Map.of()).parse("", "", overrides);
        return new TestNode(home, conf, this);
      } catch (RuntimeException failure) {
        delete(home.toFile());
        throw failure;
      }
    }

    private static Path temporaryFolder() {
      try {
        return Files.createTempDirectory("tactus-test");
      } catch (IOException unwritable) {
        throw new UncheckedIOException(unwritable);
      }
    }
  }
}
