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
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A room's players and spectators, and what each has been sent. It reflects only the outputs that
 * have been released.
 */
public final class Viewers {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final Duration RETRY = Duration.ofMillis(100);
  private static final long NOTHING = 0;

  private static final class Viewer {
    final Player player;
    final boolean hasSeat;
    @Nullable View own;

    // These two are for a room with a budget.
    @Nullable BudgetedView budgeted;
    Weights weights = Weights.EQUAL;

    // The version that the client has, and the connection and the form that it got it in.
    long seen = NOTHING;
    long seenOn = PushTarget.AWAY;
    boolean seenAsBinary;

    Viewer(Player player, boolean hasSeat) {
      this.player = player;
      this.hasSeat = hasSeat;
    }
  }

  private final String room;
  private final Presence presence;
  private final PushSender sender;
  private final ServiceCell cell;
  private final BooleanSupplier hasOwnViews;
  private final Supplier<@Nullable Budget> budget;
  private @Nullable BudgetRounds rounds;

  private final Map<Player, Viewer> viewers = new LinkedHashMap<>();
  private @Nullable View shared;
  private long lastVersion;
  private int spectators;
  private volatile int seated;
  private boolean behind;
  private boolean retrying;
  private boolean hasLoggedOverrun;

  /** While {@code hasOwnViews} holds, the shared view is kept from those who have a seat. */
  public Viewers(
      String room,
      Presence presence,
      PushSender sender,
      ServiceCell cell,
      BooleanSupplier hasOwnViews,
      Supplier<@Nullable Budget> budget) {
    this.room = room;
    this.presence = presence;
    this.sender = sender;
    this.cell = cell;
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
      known.seen = NOTHING;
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
    PushMessage push = new PushMessage(Protocol.IN_ROOM, output.action(), room, output.data());
    Player to = output.to();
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
      rounds().onViewChanged(tick, limit);
    }
  }

  /** Sets the weights of the entities that this player's view now has. */
  public void weigh(Player player, Weights weights) {
    requireNonNull(viewers.get(player)).weights = weights;
  }

  private View updated(@Nullable View view, long tick, Capture state) {
    return view == null
        ? new View(room, ++lastVersion, tick, state)
        : view.update(++lastVersion, tick, state);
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
    Optional.ofNullable(viewers.get(player)).ifPresent(viewer -> viewer.seen = NOTHING);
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
    boolean seesShared = viewer.own == null && !(viewer.hasSeat && hasOwnViews.getAsBoolean());
    View view = seesShared ? shared : viewer.own;
    PushTarget session = presence.find(viewer.player);
    long attachment = session == null ? PushTarget.AWAY : session.attachment();
    if (view == null || session == null || attachment == PushTarget.AWAY) {
      return;
    }
    boolean isBinary = session.takesDeltas();
    long seen =
        viewer.seenOn == attachment && viewer.seenAsBinary == isBinary ? viewer.seen : NOTHING;
    if (limit != null) {
      if (viewer.budgeted == null) {
        viewer.budgeted = new BudgetedView(false);
      }
      viewer.budgeted.refill(rounds().current(), limit.bytes());
      view = viewer.budgeted.next(view, viewer.weights, seen, isBinary, ++lastVersion);
      if (viewer.budgeted.awaitsRound()) {
        rounds().awaitNext(limit);
      }
      logOverrun(viewer.budgeted.overrunPath(), limit);
    }
    if (view.version() == seen) {
      return;
    }
    long baseline = view.follows(seen) ? seen : NOTHING;
    if (sender.isKeepingUp(session)
        && sender.pushState(
            session, attachment, view.since(seen, isBinary), baseline, view.version())) {
      viewer.seen = view.version();
      viewer.seenOn = attachment;
      viewer.seenAsBinary = isBinary;
    } else {
      viewer.seen = NOTHING;
      retrySoon();
    }
  }

  private void logOverrun(@Nullable String path, Budget limit) {
    if (path != null && !hasLoggedOverrun) {
      hasLoggedOverrun = true;
      LOG.warn(
          "Room {} keeps sending over twice its budget of {} bytes, mostly for view{}. Only entities"
              + " can wait: the members of maps, and of lists whose elements have distinct ids.",
          room,
          limit.bytes(),
          path);
    }
  }

  private BudgetRounds rounds() {
    if (rounds == null) {
      rounds = new BudgetRounds(cell.timers(), this::syncAll);
    }
    return rounds;
  }

  private void syncAll() {
    behind = true;
    sync();
  }

  /** A slow client must get the state even if it never changes again. */
  private void retrySoon() {
    if (!retrying) {
      retrying = true;
      cell.timers()
          .after(
              RETRY,
              () -> {
                retrying = false;
                syncAll();
              });
    }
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
        sync(viewer, null);
      }
    }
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
