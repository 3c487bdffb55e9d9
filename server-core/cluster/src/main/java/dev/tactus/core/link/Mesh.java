package dev.tactus.core.link;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends messages to any node, this one too. Messages to one node keep their order, and no handler
 * runs on its sender's stack. A node that runs alone has a mesh of one. Safe on any thread.
 */
public final class Mesh {
  static final Logger LOG = LoggerFactory.getLogger("cluster");

  /** How long a question to many nodes waits for one that is slow. */
  private static final Duration SURVEY_WAIT = Duration.ofSeconds(1);

  static final RpcMethod<Boolean, Boolean> ECHO = RpcMethod.of("echo", Boolean.class);

  /**
   * Handles a method. Completing {@code answer} sends it at once, in order with what else is sent.
   */
  public interface Handler<Q, A> {
    void handle(int from, Q question, CompletableFuture<A> answer);
  }

  /** Hears of other nodes, on any thread. */
  public interface Watcher {
    /** Comes before the link's first message. */
    default void onUp(NodeInfo node) {}

    /** Comes after the link's last message. The node may only be cut off. */
    default void onDown(NodeInfo node) {}

    /** Nothing listens at the address of a node that is down. */
    default void onPortClosed(Status node) {}

    /** A node that is down has been barred, or has been replaced by a new process. */
    default void onLost(int node) {}

    /** Some of the node's reliable messages will never arrive. */
    default void onGap(int node) {}
  }

  record Served<Q, A>(RpcMethod<Q, A> method, Handler<Q, A> handler) {
    void run(int from, Q question, CompletableFuture<A> answer) {
      try {
        handler.handle(from, question, answer);
      } catch (RuntimeException failure) {
        answer.completeExceptionally(Failures.explain(failure, method.name(), false));
      }
    }
  }

  public final int self;
  public final Scheduler clock;
  public final Nodes nodes;

  private final Duration patience;
  private final Executor loopback;
  private final Map<String, Served<?, ?>> served = new ConcurrentHashMap<>();
  private final Map<Integer, ReliableStream> streams = new ConcurrentHashMap<>();
  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();

  /** {@code loopback} runs this node's messages to itself, one at a time. */
  public Mesh(Conf conf, Scheduler clock, LocalStatus status, Executor loopback) {
    this.self = conf.server().id();
    this.clock = clock;
    this.nodes = new Nodes(status);
    this.patience = conf.limits().requestTimeout();
    this.loopback = loopback;
    serve(ECHO, (from, same, answer) -> answer.complete(same));
  }

  public static TactusException overloaded() {
    return new TactusException(503, "overloaded", "The link to another node is overloaded.");
  }

  public <Q, A> void serve(RpcMethod<Q, A> method, Handler<Q, A> handler) {
    served.put(method.name(), new Served<>(method, handler));
  }

  /** Serves a method whose answer needn't keep its place among other messages. */
  public <Q, A> void answer(RpcMethod<Q, A> method, Function<Q, CompletionStage<A>> work) {
    serve(method, (from, question, answer) -> Stages.forward(work.apply(question), answer));
  }

  /** Serves a method that is done at once. */
  public <Q> void on(RpcMethod<Q, Boolean> method, BiConsumer<Integer, Q> work) {
    serve(
        method,
        (from, message, answer) -> {
          work.accept(from, message);
          answer.complete(true);
        });
  }

  @Nullable Served<?, ?> servedAs(String method) {
    return served.get(method);
  }

  public void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  void tellWatchers(Consumer<Watcher> news) {
    watchers.forEach(news);
  }

  /** Sends a message. Unless its method is reliable, it is dropped if there is no link. */
  public <Q, A> void tell(int node, RpcMethod<Q, A> method, Q message) {
    if (node == self) {
      runHere(method, message, new CompletableFuture<>());
    } else if (method.isReliable()) {
      streamTo(node).send(method.packetOf(message).build());
    } else {
      NodeLink link = nodes.links.get(node);
      if (link != null) {
        link.channel.send(method.packetOf(message).build());
      }
    }
  }

  <Q> void tellOthers(RpcMethod<Q, ?> method, Q message) {
    if (!nodes.links.isEmpty()) {
      Packet packet = method.packetOf(message).build();
      nodes.links.values().forEach(link -> link.channel.send(packet));
    }
  }

  /**
   * The stage fails with 503 as soon as the link is lost, and with 504 if another node takes too
   * long.
   */
  public <Q, A> CompletableFuture<A> ask(int node, RpcMethod<Q, A> method, Q question) {
    return ask(node, method, question, patience);
  }

  public <Q, A> CompletableFuture<A> ask(
      int node, RpcMethod<Q, A> method, Q question, Duration limit) {
    CompletableFuture<A> answer = new CompletableFuture<>();
    ask(node, method, question, answer, clock.nanos() + limit.toNanos());
    return answer;
  }

  /** What already depends on {@code answer} runs before the node's next message is handled. */
  public <Q, A> void ask(
      int node, RpcMethod<Q, A> method, Q question, CompletableFuture<A> answer, long deadline) {
    NodeLink link = nodes.links.get(node);
    try {
      if (link != null) {
        link.ask(method, question, answer, deadline);
      } else if (node == self) {
        CompletableFuture<A> here = new CompletableFuture<>();
        here.whenComplete((value, failure) -> loopback.execute(() -> Stages.forward(here, answer)));
        runHere(method, question, here);
      } else {
        answer.completeExceptionally(Failures.nodeLost());
      }
    } catch (RuntimeException unsendable) {
      answer.completeExceptionally(unsendable);
    }
  }

  @SuppressWarnings("unchecked") // It was filed under this very method's name.
  private <Q, A> void runHere(RpcMethod<Q, A> method, Q question, CompletableFuture<A> answer) {
    loopback.execute(
        () ->
            ((Served<Q, A>) requireNonNull(served.get(method.name()))).run(self, question, answer));
  }

  /**
   * As {@link #ask}, but it fails with 504 after {@code wait}, and the node then counts as slow.
   */
  public <Q, A> CompletableFuture<A> askQuickly(
      int node, RpcMethod<Q, A> method, Q question, Duration wait) {
    CompletableFuture<A> answer = ask(node, method, question);
    Scheduler.Alarm alarm =
        clock.after(
            wait,
            () -> {
              Optional.ofNullable(nodes.links.get(node)).ifPresent(link -> link.isSlow = true);
              answer.completeExceptionally(Failures.timeout());
            });
    answer.whenComplete((value, failure) -> alarm.cancel());
    return answer;
  }

  /** The answers of those of these nodes that give one within a second, by node. Never fails. */
  public <Q, A> CompletableFuture<Map<Integer, A>> survey(
      Collection<Integer> asked, RpcMethod<Q, A> method, Q question) {
    Map<Integer, A> answers = new ConcurrentSkipListMap<>();
    return Stages.all(
            asked.stream()
                .map(
                    node ->
                        askQuickly(node, method, question, SURVEY_WAIT)
                            .thenAccept(answer -> answers.put(node, answer)))
                .toList())
        .handle((all, failure) -> answers);
  }

  /** Completes once these nodes have handled what this one has sent them so far, or are slow to. */
  public CompletableFuture<?> flush(Collection<Integer> to) {
    return survey(to, ECHO, true);
  }

  ReliableStream streamTo(int node) {
    return streams.computeIfAbsent(node, first -> new ReliableStream(clock));
  }

  void check(Duration sinceLastCheck) {
    nodes.links.values().forEach(link -> link.check(clock.nanos(), sinceLastCheck));
    streams.values().forEach(ReliableStream::maintain);
  }

  /** Takes note that an incarnation has been barred. If it is a game node's, its link is closed. */
  public void onBarred(String incarnation) {
    int node = LocalStatus.serverIdOf(incarnation);
    NodeLink link = nodes.links.get(node);
    if (!nodes.noteBarred(incarnation, clock.nanos()) || node == self) {
      return;
    }
    if (link == null) {
      onLost(node);
    } else if (nodes.isRefused(link.status)) {
      link.channel.abort("it has lost its lease");
    }
  }

  void onLost(int node) {
    if (nodes.lost.add(node)) {
      streamTo(node).forgetAll();
      tellWatchers(watcher -> watcher.onLost(node));
    }
  }
}
