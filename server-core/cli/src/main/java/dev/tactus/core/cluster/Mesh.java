package dev.tactus.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's way to every node, itself too. Messages to one node keep their order. A node that
 * runs alone has a mesh of one. Safe on any thread.
 */
public final class Mesh {
  static final Logger LOG = LoggerFactory.getLogger("cluster");

  /** How long a question to many nodes waits for one that is slow. */
  private static final Duration SURVEY_WAIT = Duration.ofSeconds(1);

  private static final RpcMethod<Boolean, Boolean> ECHO = RpcMethod.of("echo", Boolean.class);

  /**
   * Handles a verb. Completing {@code answer} sends it at once, in order with what else is sent.
   */
  public interface Handler<Q, A> {
    void handle(int from, Q question, CompletableFuture<A> answer);
  }

  /**
   * Hears of links, on their network threads: of each before its first message and after its last.
   */
  public interface Watcher {
    default void onUp(NodeInfo node) {}

    default void onDown(NodeInfo node) {}
  }

  record Served<Q, A>(RpcMethod<Q, A> verb, Handler<Q, A> handler) {
    void run(int from, Q question, CompletableFuture<A> answer) {
      try {
        handler.handle(from, question, answer);
      } catch (RuntimeException failure) {
        answer.completeExceptionally(Failures.explain(failure, verb.name(), false));
      }
    }
  }

  public final int self;
  public final Scheduler clock;
  final Map<Integer, NodeLink> links = new ConcurrentHashMap<>();
  final List<Watcher> watchers = new CopyOnWriteArrayList<>();

  private volatile boolean hasOpened;
  private final Duration patience;
  private final Supplier<Status> status;
  private final Map<String, Served<?, ?>> served = new ConcurrentHashMap<>();

  /** {@code status} gives this node's, as it last told the others. */
  public Mesh(Conf conf, Scheduler clock, Supplier<Status> status) {
    this.self = conf.server().id();
    this.clock = clock;
    this.patience = conf.limits().requestTimeout();
    this.status = status;
    serve(ECHO, (from, same, answer) -> answer.complete(same));
  }

  public static TactusException lost() {
    return new TactusException(503, "node_lost", "The node that serves this can't be reached.");
  }

  public <Q, A> void serve(RpcMethod<Q, A> verb, Handler<Q, A> handler) {
    served.put(verb.name(), new Served<>(verb, handler));
  }

  /** Serves a verb whose answer needn't keep its place among other messages. */
  public <Q, A> void answer(RpcMethod<Q, A> verb, Function<Q, CompletionStage<A>> work) {
    serve(verb, (from, question, answer) -> Stages.forward(work.apply(question), answer));
  }

  /** Serves a verb that is done at once. */
  public <Q> void hear(RpcMethod<Q, Boolean> verb, BiConsumer<Integer, Q> work) {
    serve(
        verb,
        (from, message, answer) -> {
          work.accept(from, message);
          answer.complete(true);
        });
  }

  @Nullable Served<?, ?> servedAs(String verb) {
    return served.get(verb);
  }

  public void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  /** Sends a message, and returns whether there is a link for it. */
  public <Q, A> boolean tell(int node, RpcMethod<Q, A> verb, Q message) {
    NodeLink neighbour = links.get(node);
    if (neighbour != null) {
      neighbour.tell(verb, message);
    } else if (node == self) {
      runHere(verb, message, new CompletableFuture<>());
    }
    return neighbour != null || node == self;
  }

  public <Q> void tellOthers(RpcMethod<Q, ?> verb, Q message) {
    links.values().forEach(neighbour -> neighbour.tell(verb, message));
  }

  /** The stage fails with 503 as soon as the node is lost, and with 504 if it takes too long. */
  public <Q, A> CompletableFuture<A> ask(int node, RpcMethod<Q, A> verb, Q question) {
    CompletableFuture<A> answer = new CompletableFuture<>();
    ask(node, verb, question, answer, clock.nanos() + patience.toNanos());
    return answer;
  }

  /** What already depends on {@code answer} runs before the node's next message is handled. */
  public <Q, A> void ask(
      int node, RpcMethod<Q, A> verb, Q question, CompletableFuture<A> answer, long deadline) {
    NodeLink neighbour = links.get(node);
    try {
      if (neighbour != null) {
        neighbour.ask(verb, question, answer, deadline);
      } else if (node == self) {
        runHere(verb, question, answer);
      } else {
        answer.completeExceptionally(lost());
      }
    } catch (RuntimeException unsendable) {
      answer.completeExceptionally(unsendable);
    }
  }

  @SuppressWarnings("unchecked") // It was filed under this very verb's name.
  private <Q, A> void runHere(RpcMethod<Q, A> verb, Q question, CompletableFuture<A> answer) {
    ((Served<Q, A>) requireNonNull(served.get(verb.name()))).run(self, question, answer);
  }

  /** The answers of those of these nodes that give one within a second, by node. Never fails. */
  public <Q, A> CompletableFuture<Map<Integer, A>> survey(
      Collection<Integer> nodes, RpcMethod<Q, A> verb, Q question) {
    Map<Integer, A> answers = new ConcurrentHashMap<>();
    CompletableFuture<Map<Integer, A>> outcome = new CompletableFuture<>();
    Runnable end = () -> outcome.complete(new TreeMap<>(answers));
    Scheduler.Alarm alarm = clock.after(SURVEY_WAIT, end);
    Stages.all(
            nodes.stream()
                .map(
                    node ->
                        ask(node, verb, question).thenAccept(answer -> answers.put(node, answer)))
                .toList())
        .whenComplete(
            (all, failure) -> {
              alarm.cancel();
              end.run();
            });
    return outcome;
  }

  /** Completes once these nodes have handled what this one has sent them so far, or are slow to. */
  public CompletableFuture<?> settle(Collection<Integer> nodes) {
    return survey(nodes, ECHO, true);
  }

  /** The ids of this node and of those that it has a link to. */
  public List<Integer> linked() {
    return Stream.concat(Stream.of(self), links.keySet().stream()).sorted().toList();
  }

  public boolean isLinked(int node) {
    return node == self || links.containsKey(node);
  }

  /** Whether there is a link, and it keeps up. */
  public boolean isClear(int node) {
    NodeLink neighbour = links.get(node);
    return neighbour == null ? node == self : !neighbour.trunk.isCongested();
  }

  public boolean has(int node, Conf.Role role) {
    Status known = statusOf(node);
    return known != null && known.getRolesList().contains(role.word());
  }

  public List<Integer> withRole(Conf.Role role) {
    return linked().stream().filter(node -> has(node, role)).toList();
  }

  public boolean isDraining(int node) {
    Status known = statusOf(node);
    return known != null && known.getDraining();
  }

  /** Whether there has been a moment with game nodes, all of which had started their plugins. */
  public boolean hasOpened() {
    noteIfOpen();
    return hasOpened;
  }

  void noteIfOpen() {
    if (!hasOpened) {
      List<Status> games =
          withRole(Conf.Role.GAME).stream().map(this::statusOf).filter(Objects::nonNull).toList();
      if (!games.isEmpty() && games.stream().allMatch(Status::getStarted)) {
        hasOpened = true;
      }
    }
  }

  public List<NodeInfo> nodes() {
    return linked().stream()
        .map(this::statusOf)
        .filter(Objects::nonNull)
        .map(Mesh::describe)
        .toList();
  }

  @Nullable Status statusOf(int node) {
    NodeLink neighbour = links.get(node);
    if (neighbour != null) {
      return neighbour.status;
    }
    return node == self ? status.get() : null;
  }

  static NodeInfo describe(Status status) {
    return new NodeInfo(
        status.getId(),
        status.getTag(),
        List.copyOf(status.getRolesList()),
        status.getAddress(),
        status.getBuildsMap(),
        status.getLoad(),
        status.getRooms(),
        status.getPlayers(),
        status.getDraining(),
        status.getBeat());
  }

  /**
   * The same node for the same thing wherever it is asked; when one goes, only its own share moves.
   */
  public static int spread(List<Integer> nodes, long thing) {
    return Collections.max(nodes, Comparator.comparingLong(node -> mix(mix(thing) + node)));
  }

  /** MurmurHash3's finaliser. */
  private static long mix(long value) {
    long mixed = (value ^ value >>> 33) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ mixed >>> 33) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ mixed >>> 33;
  }
}
