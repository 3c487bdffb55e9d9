package dev.tactus.core.state;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.datagram.DatagramChannel;
import dev.tactus.core.match.Budget;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.StateHead;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a room's clients up to date with their views, each in its own form and within its budget.
 */
final class StateSender {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final Duration RETRY = Duration.ofMillis(100);
  private static final int LONGEST_DATAGRAM_STATE =
      DatagramChannel.MAX_MESSAGE_BYTES - StateHead.MAX_BYTES;

  private final String room;
  private final Presence presence;
  private final PushSender sender;
  private final ServiceCell cell;
  private final boolean usesDatagrams;
  private final Runnable syncAll;
  private @Nullable BudgetRounds rounds;
  private long lastVersion;
  private boolean retrying;
  private boolean hasLoggedOverrun;

  /** {@code syncAll} is run when there may be more to send. */
  StateSender(
      String room,
      Presence presence,
      PushSender sender,
      ServiceCell cell,
      boolean usesDatagrams,
      Runnable syncAll) {
    this.room = room;
    this.presence = presence;
    this.sender = sender;
    this.cell = cell;
    this.usesDatagrams = usesDatagrams;
    this.syncAll = syncAll;
  }

  long nextVersion() {
    return ++lastVersion;
  }

  BudgetRounds rounds() {
    if (rounds == null) {
      rounds = new BudgetRounds(cell.timers(), syncAll);
    }
    return rounds;
  }

  void send(Viewer viewer, View source, @Nullable Budget limit) {
    PushTarget session = presence.find(viewer.player);
    long attachment = session == null ? PushTarget.AWAY : session.attachment();
    if (session == null || attachment == PushTarget.AWAY) {
      return;
    }
    boolean isBinary = session.takesDeltas();
    if (viewer.seenOn != attachment || viewer.seenAsBinary != isBinary) {
      viewer.forgetState();
      viewer.seenOn = attachment;
      viewer.seenAsBinary = isBinary;
    }
    DatagramStates datagrams = datagramsOf(viewer, session);
    long had = datagrams == null ? viewer.seenVersion() : datagrams.lastVersion();
    View view = limit == null ? source : withinBudget(viewer, source, had, limit);
    if (view.version() == had) {
      return;
    }
    if (sender.isKeepingUp(session)
        && (datagrams == null
            ? sendFrame(viewer, session, view)
            : sendDatagram(viewer, session, view, datagrams))) {
      viewer.sentInput = viewer.input;
    } else {
      onMissed(viewer);
    }
  }

  /** Null if the next state has to be a frame or JSON. */
  private @Nullable DatagramStates datagramsOf(Viewer viewer, PushTarget session) {
    Version anchor = viewer.seen;
    if (!usesDatagrams || anchor == null || !viewer.seenAsBinary || !session.takesDatagrams()) {
      return null;
    }
    if (viewer.datagrams == null) {
      viewer.datagrams = new DatagramStates(anchor);
    }
    return viewer.datagrams.isFull() ? null : viewer.datagrams;
  }

  private View withinBudget(Viewer viewer, View source, long had, Budget limit) {
    if (viewer.budgeted == null) {
      viewer.budgeted = new BudgetedView(false);
    }
    BudgetedView budgeted = viewer.budgeted;
    budgeted.refill(rounds().current(), limit.bytes());
    if (viewer.sentInput != viewer.input) {
      budgeted.requireFrame();
    }
    View view = budgeted.next(source, viewer.weights, had, viewer.seenAsBinary, nextVersion());
    if (budgeted.awaitsRound()) {
      rounds().awaitNext(limit);
    }
    logOverrun(budgeted.overrunPath(), limit);
    return view;
  }

  private boolean sendFrame(Viewer viewer, PushTarget session, View view) {
    long seen = viewer.seenVersion();
    StateHead head =
        new StateHead(
            view.version(),
            view.follows(seen) ? seen : Viewer.NOTHING,
            Viewer.NOTHING,
            viewer.input,
            viewer.waiting,
            false);
    viewer.seen = view.current();
    viewer.datagrams = null;
    if (viewer.budgeted != null) {
      viewer.budgeted.onSentAsMeasured();
    }
    return sender.pushState(session, viewer.seenOn, view.since(seen, viewer.seenAsBinary), head);
  }

  private boolean sendDatagram(
      Viewer viewer, PushTarget session, View view, DatagramStates datagrams) {
    Version baseline = datagrams.baseline();
    PushMessage push = view.forDatagram(baseline);
    int bytes = requireNonNull(push.stateFrame()).length;
    StateHead head =
        new StateHead(
            view.version(),
            baseline.number(),
            viewer.seenVersion(),
            viewer.input,
            viewer.waiting,
            bytes > LONGEST_DATAGRAM_STATE);
    datagrams.onSent(view.current(), new DatagramStates.Sent(push, head));
    if (viewer.budgeted != null) {
      viewer.budgeted.onSentAsDatagram(bytes);
    }
    return sender.pushState(session, viewer.seenOn, push, head);
  }

  /** Sends again a state that has gone as a datagram. */
  void repeat(Viewer viewer, DatagramStates.@Nullable Sent sent) {
    PushTarget session = sent == null ? null : presence.find(viewer.player);
    if (sent != null
        && session != null
        && !sender.pushState(session, viewer.seenOn, sent.push(), sent.head())) {
      onMissed(viewer);
    }
  }

  /** A slow client must get the state even if it never changes again. */
  private void onMissed(Viewer viewer) {
    viewer.forgetState();
    if (!retrying) {
      retrying = true;
      cell.timers()
          .after(
              RETRY,
              () -> {
                retrying = false;
                syncAll.run();
              });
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
}
