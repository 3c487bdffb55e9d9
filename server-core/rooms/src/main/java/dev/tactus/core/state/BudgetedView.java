package dev.tactus.core.state;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.session.PushMessage;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One client's copy of a view, which trails the room's so as to stay within a budget. Each round
 * adds the budget to its credit, which never exceeds one budget. Frames are measured by encoding
 * them.
 */
final class BudgetedView {
  /** A frame that fills this much of the credit isn't worth another try. */
  private static final double FULL_ENOUGH = 0.9;

  /** After this many estimates of how many entities fit, the search halves its range. */
  private static final int MOST_ESTIMATES = 4;

  /** This many frames of over twice the budget are no accident, unless they are far apart. */
  private static final int MANY_OVERRUNS = 10;

  private static final int ROUNDS_APART = 100;

  /** How much of its weight a frame's size keeps at each later frame. */
  private static final double MEMORY = 0.9;

  /** What the client would have with the backlog's first {@code count} entities. */
  private record Frame(int count, View view, int bytes) {}

  private Backlog backlog = new Backlog();
  private boolean mayHaveState;

  /** What the client has. */
  private @Nullable View sent;

  private long comparedVersion;
  private boolean isBehind;
  private int lastCount = Integer.MAX_VALUE;

  private long round;
  private long budget;

  /** What has been sent and not yet paid for. Over one budget, it is an overdraft. */
  private long spent;

  /** The part of this round's spending that went on frames' heads, removals and other fields. */
  private long spentOnRest;

  /** Whether the client is owed a frame, even one with no change. */
  private boolean needsFrame;

  /**
   * A datagram also has the changes that the client has yet to acknowledge. These are the recent
   * frames' sizes as they were measured and as they were sent, whose ratio is charged too.
   */
  private double measuredBytes;

  private double datagramBytes;
  private int lastMeasured;

  private int overruns;
  private long lastOverrun;
  private @Nullable String overrunPath;

  /** {@code mayHaveState} is whether the client may have got the view from elsewhere. */
  BudgetedView(boolean mayHaveState) {
    this.mayHaveState = mayHaveState;
  }

  /** Where the view has what can't wait, if that keeps it far over the budget. */
  @Nullable String overrunPath() {
    return overrunPath;
  }

  /** Call before {@link #next}, with the number of the current round. */
  void refill(long now, long bytes) {
    if (now != round) {
      spent = now - round > spent / bytes ? 0 : spent - (now - round) * bytes;
      spentOnRest = 0;
      comparedVersion = isBehind ? 0 : comparedVersion;
    }
    round = now;
    budget = bytes;
  }

  void requireFrame() {
    needsFrame = true;
  }

  /** The last view from {@link #next} has gone as a datagram of this size. */
  void onSentAsDatagram(int bytes) {
    measuredBytes = measuredBytes * MEMORY + lastMeasured;
    datagramBytes = datagramBytes * MEMORY + bytes;
  }

  void onSentAsMeasured() {
    measuredBytes = datagramBytes = 0;
  }

  /** Whether the client lacks some of the view. */
  boolean isBehind() {
    return isBehind;
  }

  /** Whether further rounds would change anything. */
  boolean awaitsRound() {
    return isBehind || spent > 0;
  }

  /**
   * Returns the view that the client is to have now. Its version is {@code seen} if there is
   * nothing to send, and otherwise {@code number}.
   */
  View next(View source, Weights weights, long seen, boolean isBinary, long number) {
    View had = sent != null && sent.version() == seen ? sent : null;
    if (had != null && comparedVersion == source.version() && !needsFrame) {
      return had;
    }
    comparedVersion = source.version();
    boolean maySkip = !needsFrame;
    needsFrame = false;
    if (had == null && mayHaveState) {
      // A part of the view would take from the client the entities that it has.
      backlog = new Backlog();
      isBehind = false;
      spent = 0;
      sent = source.trailing(null, number, source.state());
      return sent;
    }
    mayHaveState = true;
    backlog.update(had == null ? null : had.state(), source.state(), weights, round);
    long spentOnEntities = spent - spentOnRest;
    double overhead = datagramBytes > measuredBytes ? datagramBytes / measuredBytes : 1;
    Frame frame =
        choose(
            count -> {
              Capture state = backlog.withFirst(count);
              if (had != null && maySkip && state.equals(had.state())) {
                return new Frame(count, had, 0);
              }
              View view = source.trailing(had, number, state);
              return new Frame(count, view, (int) (sizeOf(view.since(seen, isBinary)) * overhead));
            });
    backlog.onSent(frame.count(), (double) (spent - spentOnRest - spentOnEntities) / budget);
    isBehind = frame.count() < backlog.size();
    sent = frame.view();
    lastMeasured = Math.max(1, (int) (frame.bytes() / overhead));
    return frame.view();
  }

  private static int sizeOf(PushMessage push) {
    byte[] binary = push.stateFrame();
    return (binary != null ? binary : requireNonNull(push.data()).canonical()).length;
  }

  /** Chooses a frame, and charges for it. */
  private Frame choose(IntFunction<Frame> frameOf) {
    Frame frame = largestWithin(budget - spent, frameOf);
    if (frame != null) {
      spent += frame.bytes();
      return frame;
    }
    // What can't wait is charged at most half of a round's budget, so that it starves no entity.
    Frame bare = frameOf.apply(0);
    if (bare.bytes() > 2 * budget) {
      onOverrun(bare);
    }
    long charged = Math.min(bare.bytes(), budget / 2 - spentOnRest);
    if (charged < bare.bytes()) {
      frame = largestWithin(budget - spent - charged + bare.bytes(), frameOf);
    }
    if (frame == null) {
      // An entity that can't fit in any round goes when the credit is full.
      frame = spent == 0 && backlog.size() > 0 ? frameOf.apply(1) : bare;
    }
    spentOnRest += charged;
    spent += charged + Math.max(0, frame.bytes() - bare.bytes());
    return frame;
  }

  private void onOverrun(Frame bare) {
    overruns = round - lastOverrun > ROUNDS_APART ? 1 : overruns + 1;
    lastOverrun = round;
    if (overruns == MANY_OVERRUNS && sent != null) {
      overrunPath = ChangeSize.pathOfMost(sent.state().root(), bare.view().state().root());
    }
  }

  /** Null if not even one entity fits. */
  private @Nullable Frame largestWithin(long credit, IntFunction<Frame> frameOf) {
    Frame best = null;
    int fits = 0;
    int exceeds = credit > 0 ? backlog.size() + 1 : 1;
    long guess = Math.min(lastCount, credit);
    for (int tries = 1; exceeds - fits > 1; tries++) {
      Frame frame = frameOf.apply((int) Math.max(fits + 1, Math.min(exceeds - 1, guess)));
      if (frame.bytes() > credit) {
        exceeds = frame.count();
      } else {
        best = frame;
        fits = frame.count();
        // A last few are worth the try, since they would otherwise be a round late.
        if (frame.bytes() >= FULL_ENOUGH * credit && fits < FULL_ENOUGH * backlog.size()) {
          break;
        }
      }
      guess =
          tries <= MOST_ESTIMATES
              ? (long) (frame.count() * (1 + FULL_ENOUGH) / 2 * credit / frame.bytes())
              : (fits + exceeds) / 2;
    }
    lastCount = fits == backlog.size() ? Integer.MAX_VALUE : fits;
    return best;
  }
}
