package dev.tactus.core.link;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.packet.Status;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Dials the nodes that this one should have a link to, with growing pauses. Safe on any thread. */
final class Dialer {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  /** How long a node is dialled that no mgr announces any more. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private static final int UNKNOWN = -1;
  private static final int CALLS_BEFORE_A_WARNING = 6;

  /** One try, which ends in one of the two ways. */
  interface Attempt {
    String address();

    void onReached(int node);

    /** {@code isRefused}: nothing listens there. */
    void onFailure(String cause, boolean isRefused);
  }

  private final Mesh mesh;
  private final Consumer<Attempt> connect;

  private final Throttle addressWarnings;
  private final Map<String, Target> targets = new HashMap<>();

  Dialer(Mesh mesh, Consumer<Attempt> connect) {
    this.mesh = mesh;
    this.connect = connect;

    this.addressWarnings = new Throttle(mesh.clock, Duration.ofSeconds(10));
  }

  /** Dials a mgr's address whenever it has no link, for good. */
  synchronized void keepDialling(String address) {
    Target target = targets.computeIfAbsent(address, Target::new);
    target.isMgr = true;
    target.begin();
  }

  synchronized void dial(int node, String address) {
    if (!mesh.nodes.isLinked(node)) {
      targetOf(node, address).begin();
    }
  }

  /** Dials at once, however long the pauses have grown. */
  synchronized void dialBack(int node, String address) {
    if (!mesh.nodes.isLinked(node)) {
      targetOf(node, address).hurry();
    }
  }

  synchronized void redial(Status lost) {
    Target target = targetOf(lost.getId(), lost.getAddress());
    target.lost = lost;
    target.hurry();
    targets.values().stream().filter(other -> other.node == lost.getId()).forEach(Target::begin);
  }

  private Target targetOf(int node, String address) {
    Target target = targets.computeIfAbsent(address, Target::new);
    target.node = node;
    target.giveUpAt = mesh.clock.nanos() + PATIENCE.toNanos();
    return target;
  }

  private final class Target implements Attempt {
    final String address;
    int node = UNKNOWN;
    boolean isMgr;
    long giveUpAt;
    @Nullable Status lost;
    private boolean isDialling;
    private Scheduler.@Nullable Alarm retry;
    private Duration pause = FIRST_PAUSE;
    private String lastCause = "";
    private int unansweredCalls;

    Target(String address) {
      this.address = address;
    }

    @Override
    public String address() {
      return address;
    }

    void begin() {
      if (!isDialling && retry == null) {
        hurry();
      }
    }

    void hurry() {
      pause = FIRST_PAUSE;
      attempt();
    }

    private void attempt() {
      synchronized (Dialer.this) {
        Optional.ofNullable(retry).ifPresent(Scheduler.Alarm::cancel);
        retry = null;
        if (mesh.nodes.isLinked(node)) {
          unansweredCalls = 0;
          lost = null;
        } else if (!isDialling) {
          isDialling = true;
          connect.accept(this);
        }
      }
    }

    @Override
    public void onReached(int reached) {
      synchronized (Dialer.this) {
        if (reached == mesh.self && node != UNKNOWN) {
          doubtAddress("that leads to this node");
        } else if (!mesh.nodes.isLinked(reached) && ++unansweredCalls == CALLS_BEFORE_A_WARNING) {
          Mesh.LOG.warn(
              "Node {} answers, but doesn't dial back. Can it reach this node at {}? If not, set cluster.bind and cluster.address",
              reached,
              requireNonNull(mesh.nodes.statusOf(mesh.self)).getAddress());
        }
        node = reached;
        lastCause = "";
        tryAgain();
      }
    }

    @Override
    public void onFailure(String cause, boolean isRefused) {
      synchronized (Dialer.this) {
        if (isRefused && lost != null) {
          Status gone = lost;
          mesh.tellWatchers(watcher -> watcher.onPortClosed(gone));
          lost = null;
        } else if (isRefused && !isMgr) {
          doubtAddress("nothing listens there");
        }
        if (!isMgr && (isRefused || mesh.clock.nanos() > giveUpAt)) {
          targets.remove(address);
          return;
        }
        if (!cause.equals(lastCause)) {
          lastCause = cause;
          Mesh.LOG.warn(
              "No link with the {} at {}, which will be tried again: {}",
              isMgr ? "mgr" : "node",
              address,
              cause);
        }
        tryAgain();
      }
    }

    private void doubtAddress(String why) {
      if (addressWarnings.tryPass()) {
        Mesh.LOG.warn(
            "Node {} gives its address as {}, but {}. If it is running, check its cluster.bind and cluster.address",
            node,
            address,
            why);
      }
    }

    private void tryAgain() {
      isDialling = false;
      retry = mesh.clock.after(pause, this::attempt);
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }
}
