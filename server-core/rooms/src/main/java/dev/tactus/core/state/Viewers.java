package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.match.Budget;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.value.Json;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A room's players and spectators, and what each has been sent. It reflects only the outputs that
 * have been released.
 */
public final class Viewers {

  private final String room;
  private final Presence presence;
  private final PushSender sender;
  private final StateSender states;
  private final BooleanSupplier hasOwnViews;
  private final Supplier<@Nullable Budget> budget;

  private final Map<Player, Viewer> viewers = new LinkedHashMap<>();
  private @Nullable View shared;

  private int spectators;
  private volatile int seated;
  private boolean behind;

  /**
   * While {@code hasOwnViews} holds, the shared view is kept from those who have a seat.
   *
   * @param usesDatagrams whether state may go as datagrams. If so, call {@link #repeatLostStates}
   *     at each tick.
   */
  public Viewers(
      String room,
      Presence presence,
      PushSender sender,
      ServiceCell cell,
      boolean usesDatagrams,
      BooleanSupplier hasOwnViews,
      Supplier<@Nullable Budget> budget) {
    this.room = room;
    this.presence = presence;
    this.sender = sender;
    this.states = new StateSender(room, presence, sender, cell, usesDatagrams, this::syncAll);
    this.hasOwnViews = hasOwnViews;
    this.budget = budget;
  }

  /** A viewer who is added again is sent the whole state again. */
  public void add(Player player, boolean hasSeat) {
    Viewer known = viewers.get(player);
    if (known == null || known.hasSeat != hasSeat) {
      remove(player);
      Viewer viewer = new Viewer(player, hasSeat);
      viewer.budgeted = known == null ? null : known.budgeted;
      viewers.put(player, viewer);
      spectators += hasSeat ? 0 : 1;
      seated = viewers.size() - spectators;
    } else {
      known.forgetState();
    }
    behind = true;
  }

  /** Adds one who was in the room before it came here, and whose client may have its state. */
  public void addAgain(Player player, boolean hasSeat) {
    add(player, hasSeat);
    requireNonNull(viewers.get(player)).budgeted =
        budget.get() == null ? null : new BudgetedView(true);
  }

  public void remove(Player player) {
    Viewer gone = viewers.remove(player);
    spectators -= gone != null && !gone.hasSeat ? 1 : 0;
    seated = viewers.size() - spectators;
  }

  public boolean has(Player player, boolean hasSeat) {
    Viewer viewer = viewers.get(player);
    return viewer != null && viewer.hasSeat == hasSeat;
  }

  public int spectators() {
    return spectators;
  }

  /** The only method here that is safe on any thread. */
  public int seated() {
    return seated;
  }

  public Optional<View> sharedView() {
    return Optional.ofNullable(shared);
  }

  public Optional<View> ownView(Player player) {
    return Optional.ofNullable(viewers.get(player)).map(viewer -> viewer.own);
  }

  public List<Player> everyone() {
    return List.copyOf(viewers.keySet());
  }

  public void push(Output.Push output) {
    push(output, false);
  }

  /** A push that doesn't go {@code asDatagram} keeps its place after the earlier states. */
  public void push(Output.Push output, boolean asDatagram) {
    PushMessage message = new PushMessage(Protocol.IN_ROOM, output.action(), room, output.data());
    PushMessage push = asDatagram ? message.asDatagram() : message;
    Player to = output.to();
    if (!asDatagram) {
      confirmStates(to == null ? viewers.keySet() : List.of(to));
    }
    if (to == null) {
      for (Player player : viewers.keySet()) {
        if (!output.except().contains(player)) {
          send(player, push, output.isTransient());
        }
      }
    } else if (has(to, true)) {
      send(to, push, output.isTransient());
    }
    sender.flush();
  }

  public void push(List<Player> players, PushMessage push, boolean isTransient) {
    players.forEach(player -> send(player, push, isTransient));
    sender.flush();
  }

  private void send(Player player, PushMessage push, boolean isTransient) {
    PushTarget session = presence.find(player);
    if (session != null) {
      sender.push(session, push, isTransient);
    }
  }

  /** {@code of} is the player whose own view it is, or null for the shared one. */
  public void show(long tick, @Nullable Player of, Capture state) {
    if (of == null) {
      shared = updated(shared, tick, state);
    } else {
      Viewer viewer = requireNonNull(viewers.get(of));
      viewer.own = updated(viewer.own, tick, state);
    }
    behind = true;
    Budget limit = budget.get();
    if (limit != null) {
      states.rounds().onViewChanged(tick, limit);
    }
  }

  /** Sets the weights of the entities that this player's view now has. */
  public void weigh(Player player, Weights weights) {
    requireNonNull(viewers.get(player)).weights = weights;
  }

  /**
   * The player's view includes their inputs up to this one. They are told even if it hasn't
   * changed.
   */
  public void showProgress(long tick, Player player, long input, int waiting) {
    Viewer viewer = requireNonNull(viewers.get(player));
    viewer.input = input;
    viewer.waiting = waiting;
    View view = viewOf(viewer);
    if (view != null && view.current().tick() != tick) {
      show(tick, seesShared(viewer) ? null : player, view.state());
    }
  }

  private View updated(@Nullable View view, long tick, Capture state) {
    long version = states.nextVersion();
    return view == null ? new View(room, version, tick, state) : view.update(version, tick, state);
  }

  private boolean seesShared(Viewer viewer) {
    return viewer.own == null && !(viewer.hasSeat && hasOwnViews.getAsBoolean());
  }

  private @Nullable View viewOf(Viewer viewer) {
    return seesShared(viewer) ? shared : viewer.own;
  }

  /** Sends each client the changes to its view. */
  public void sync() {
    if (behind) {
      behind = false;
      viewers.values().forEach(this::sync);
      sender.flush();
    }
  }

  /** Sends a viewer the whole state again. */
  public void resend(Player player) {
    Optional.ofNullable(viewers.get(player)).ifPresent(Viewer::forgetState);
    sync(player);
  }

  public void sync(Player player) {
    Viewer viewer = viewers.get(player);
    if (viewer != null) {
      sync(viewer);
      sender.flush();
    }
  }

  private void sync(Viewer viewer) {
    sync(viewer, budget.get());
  }

  private void sync(Viewer viewer, @Nullable Budget limit) {
    View view = viewOf(viewer);
    if (view != null) {
      states.send(viewer, view, limit);
    }
  }

  private void syncAll() {
    behind = true;
    sync();
  }

  /** The player's client has this version, which went as a datagram. */
  public void acknowledge(Player player, long version) {
    Viewer viewer = viewers.get(player);
    if (viewer != null && viewer.datagrams != null) {
      viewer.datagrams.acknowledge(version);
    }
  }

  /** Sends again each unacknowledged state that no other has followed for over this many ticks. */
  public void repeatLostStates(int ticks) {
    for (Viewer viewer : viewers.values()) {
      if (viewer.datagrams != null) {
        states.repeat(viewer, viewer.datagrams.repeatAfter(ticks));
        if (viewer.datagrams != null && viewer.datagrams.isFull()) {
          sync(viewer);
        }
      }
    }
    sender.flush();
  }

  /**
   * Makes sure that these players have their last state before whatever their connections carry
   * next.
   */
  public void confirmStates(Collection<Player> players) {
    for (Player player : players) {
      Viewer viewer = viewers.get(player);
      if (viewer != null && viewer.datagrams != null) {
        states.repeat(viewer, viewer.datagrams.takeUnconfirmed());
      }
    }
    sender.flush();
  }

  public void tellKicked(PushTarget session, String reason) {
    sender.push(session, closedPush(room, reason, ByteString.EMPTY, true), false);
    sender.flush();
  }

  /** Runs {@code exit} for each viewer, then {@code beforePush}, and then pushes the close. */
  public void tellClosed(
      String reason, ByteString outcome, Consumer<Player> exit, Runnable beforePush) {
    // No round follows, so a client that trails gets the last state whatever the budget.
    for (Viewer viewer : viewers.values()) {
      if (viewer.budgeted != null && viewer.budgeted.isBehind()) {
        viewer.forgetState();
        sync(viewer, null);
      }
    }
    confirmStates(viewers.keySet());
    // The sessions are looked up first, since the node may stop following a player who has left.
    List<PushTarget> sessions =
        viewers.keySet().stream().map(presence::find).filter(Objects::nonNull).toList();
    viewers.keySet().forEach(exit);
    viewers.clear();
    beforePush.run();
    PushMessage push = closedPush(room, reason, outcome, false);
    sessions.forEach(session -> sender.push(session, push, false));
    sender.flush();
  }

  /** The push that tells a player that they are no longer in a room. */
  public static PushMessage closedPush(
      String room, String reason, ByteString outcome, boolean isKicked) {
    ObjectNode data = JsonNodeFactory.instance.objectNode();
    if (!reason.isEmpty()) {
      data.put("reason", reason);
    }
    if (!outcome.isEmpty()) {
      data.putRawValue("outcome", new RawValue(outcome.toStringUtf8()));
    }
    if (isKicked) {
      data.put("kicked", true);
    }
    return new PushMessage(
        Protocol.ROOMS, Protocol.CLOSED, room, new Json(data.toString().getBytes(UTF_8)));
  }
}
