package dev.tactus.core.datagram;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tactus.packets.PacketLink;
import org.jspecify.annotations.Nullable;

/**
 * A channel's congestion control. There is no limit until the round trip shows a queue, or until
 * loss is too heavy to be noise. Then the rate is cut to what the path has delivered, and grows
 * again from there. It only ever refuses messages, so a client that lies gains nothing by it.
 */
final class SendRate {
  /** Rates are in bytes a second. */
  private static final double LOWEST_RATE = 1000;

  /** Loss may be the radio's, so it alone never slows a small game. */
  private static final double LOWEST_RATE_AT_LOSS = 8000;

  private static final double UNLIMITED = 1e9;

  /** The headers of IP, UDP and SRTP or QUIC, roughly. */
  private static final int HEADER_BYTES = 50;

  /** A round trip that is this much over the lowest, and over the jitter, is a sign of a queue. */
  private static final long QUEUE = MILLISECONDS.toNanos(50);

  /** It is a queue once all answers have shown it for this long, and so many have. */
  private static final long QUEUE_LASTS = MILLISECONDS.toNanos(150);

  private static final int QUEUE_ANSWERS = 3;

  private static final double HEAVY_LOSS = 0.25;
  private static final long LOSS_LASTS = SECONDS.toNanos(1);
  private static final int LOSS_PACKETS = 64;

  /** Answers that are further apart than this tell of an outage, and not of the path's rate. */
  private static final long OUTAGE = SECONDS.toNanos(1);

  private static final long BURST = MILLISECONDS.toNanos(50);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(4);

  /** The channel's totals at an answer. */
  private record Totals(long time, long answered, long delivered, long bytes) {
    double arrivedShareSince(Totals start) {
      return Math.min(1, (double) (delivered - start.delivered) / (answered - start.answered));
    }

    double deliveredRateSince(Totals start) {
      return (bytes - start.bytes) * arrivedShareSince(start) * 1e9 / (time - start.time);
    }
  }

  private final PacketLink link;

  /** For each recent packet, the bytes that had been sent with it. */
  private final long[] bytesUpTo = new long[PacketLink.HISTORY];

  private long bytesSent;
  private double rate = UNLIMITED;

  /** When the path will have carried all that it has been given. */
  private long freeAt;

  private long baseRoundTrip = Long.MAX_VALUE;
  private long lastRoundTrip;
  private long jitter = MILLISECONDS.toNanos(10);
  private long lastAnswerAt;

  private @Nullable Totals queueStart;
  private int queueAnswers;
  private @Nullable Totals lossStart;

  /** Answers up to this packet tell of the time before the last cut. */
  private long lastBeforeCut;

  /** The queue that the last cut should have drained, until the next answer; otherwise 0. */
  private long queueAtCut;

  private double rateBeforeCut;
  private double secondsSinceCut;

  SendRate(PacketLink link) {
    this.link = link;
    this.lastBeforeCut = link.sent();
  }

  /** A message of any length may go while the path is free, so that long ones don't starve. */
  boolean tryTake(int bytes, long now) {
    if (freeAt > now + BURST) {
      return false;
    }
    freeAt = Math.max(freeAt, now) + (long) ((bytes + HEADER_BYTES) * 1e9 / rate);
    return true;
  }

  void onSent(int packetBytes) {
    bytesSent += packetBytes + HEADER_BYTES;
    bytesUpTo[(int) (link.sent() % PacketLink.HISTORY)] = bytesSent;
  }

  void onAnswer(long now) {
    long roundTrip = link.latestRoundTrip();
    long elapsed = Math.min(now - lastAnswerAt, OUTAGE);
    lastAnswerAt = now;
    if (roundTrip < 0 || link.answered() <= lastBeforeCut) {
      return;
    }
    if (elapsed == OUTAGE) {
      queueStart = null;
      lossStart = null;
    }
    // A queue that grows only raises the round trip, so the falls are what measures jitter.
    jitter += (Math.max(0, lastRoundTrip - roundTrip) - jitter) / 32;
    lastRoundTrip = roundTrip;
    baseRoundTrip = Math.min(baseRoundTrip, roundTrip);
    if (queueAtCut > 0 && roundTrip - baseRoundTrip > queueAtCut * 3 / 4) {
      // The cut didn't help, so the delay is a longer route or another's queue.
      baseRoundTrip = roundTrip;
      // A slow path takes long over even one packet. There the rate was nearly right already.
      rate = rateBeforeCut > 1.5 * rate ? rateBeforeCut : rate;
    }
    queueAtCut = 0;
    if (cutAtHeavyLoss()) {
      return;
    }
    if (roundTrip - baseRoundTrip > QUEUE + 5 * jitter) {
      onSignOfQueue(roundTrip, now);
    } else {
      queueStart = null;
      grow(elapsed / 1e9);
    }
  }

  /** The rate stays near what the path has carried for some seconds, and then leaves it fast. */
  private void grow(double seconds) {
    secondsSinceCut += seconds;
    double perSecond = Math.min(1, 0.04 * (1 + secondsSinceCut));
    rate = Math.min(UNLIMITED, rate * (1 + perSecond * seconds));
  }

  private void onSignOfQueue(long roundTrip, long now) {
    if (queueStart == null) {
      queueStart = totals();
      queueAnswers = 0;
    }
    Totals start = queueStart;
    Totals end = totals();
    if (++queueAnswers < QUEUE_ANSWERS || end.time - start.time < QUEUE_LASTS) {
      return;
    }
    rateBeforeCut = rate;
    cut(Math.max(LOWEST_RATE, 0.9 * end.deliveredRateSince(start)));
    double inFlight = (bytesSent - end.bytes) * end.arrivedShareSince(start);
    long drained = end.time + (long) (inFlight * 1e9 / rate) - baseRoundTrip;
    freeAt = Math.max(freeAt, Math.min(drained, now + LONGEST_PAUSE));
    queueAtCut = drained < now + LONGEST_PAUSE ? roundTrip - baseRoundTrip : 0;
  }

  private boolean cutAtHeavyLoss() {
    Totals start = lossStart;
    if (start == null) {
      lossStart = totals();
    } else if (link.answered() - start.answered >= LOSS_PACKETS
        && link.answeredAt() - start.time >= LOSS_LASTS) {
      Totals end = totals();
      lossStart = end;
      if (end.arrivedShareSince(start) < 1 - HEAVY_LOSS) {
        cut(Math.max(LOWEST_RATE_AT_LOSS, end.deliveredRateSince(start)));
        return true;
      }
    }
    return false;
  }

  private void cut(double to) {
    rate = Math.min(rate, to);
    secondsSinceCut = 0;
    lastBeforeCut = link.sent();
    lastRoundTrip = 0;
    queueStart = null;
    lossStart = null;
  }

  private Totals totals() {
    long known = Math.max(link.answered(), link.sent() - PacketLink.HISTORY + 1);
    long bytes = bytesUpTo[(int) (known % PacketLink.HISTORY)];
    // Packets that have left the history are taken to be as long as those in it.
    bytes -= (known - link.answered()) * (bytesSent - bytes) / PacketLink.HISTORY;
    return new Totals(link.answeredAt(), link.answered(), link.delivered(), bytes);
  }
}
