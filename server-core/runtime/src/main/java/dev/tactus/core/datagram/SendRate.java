package dev.tactus.core.datagram;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tactus.packets.PacketLink;

/**
 * A channel's congestion control. There is no limit until the round trip shows a queue, or until
 * loss is too heavy to be noise. Then the rate is cut to what the path has delivered, and grows
 * again from there. It only ever refuses messages, so a client that lies gains nothing by it.
 */
final class SendRate {
  /** In bytes a second. Less than this can't be what clogs a path. */
  static final double FLOOR = 4000;

  private static final double UNLIMITED = 1e9;

  /** The headers of IP, UDP and SRTP or QUIC, roughly. */
  private static final int HEADER_BYTES = 50;

  private static final long QUEUE = MILLISECONDS.toNanos(60);
  private static final long BURST = MILLISECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(1);

  /** A queue must last this long, and this many answers, to be more than jitter. */
  private static final long INTERVAL = MILLISECONDS.toNanos(200);

  private static final int INTERVAL_ANSWERS = 4;

  /** Answers that are further apart than this tell of an outage, and not of the path's rate. */
  private static final long OUTAGE = SECONDS.toNanos(1);

  private static final double HEAVY_LOSS = 0.25;
  private static final int LOSS_PACKETS = 64;
  private static final double FIRST_GROWTH = 0.02;
  private static final double FASTEST_GROWTH = 0.25;

  /** The channel's totals at an answer. */
  private record Mark(long time, long answered, long delivered, long bytes) {
    double arrivedShareSince(Mark start) {
      return Math.min(1, (double) (delivered - start.delivered) / (answered - start.answered));
    }

    double deliveredRateSince(Mark start) {
      return (bytes - start.bytes)
          * arrivedShareSince(start)
          * 1e9
          / Math.max(1, time - start.time);
    }
  }

  private final PacketLink link;

  /** For each recent packet, the bytes that had been sent with it. */
  private final long[] bytesUpTo = new long[PacketLink.HISTORY];

  private long bytesSent;
  private double rate = UNLIMITED;
  private double growth = FIRST_GROWTH;

  /** When the path will have carried all that it has been given. */
  private long freeAt;

  /** Answers up to this packet tell of the time before the last cut. */
  private long lastBeforeCut;

  private long baseRoundTrip = Long.MAX_VALUE;
  private long lastRoundTrip;
  private long jitter;
  private long roundTripAtCut = -1;
  private long lastAnswerAt;

  private Mark interval = new Mark(0, 0, 0, 0);
  private Mark lossWindow = interval;
  private int answers = -1;
  private long lowestRoundTrip;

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
    if (roundTrip < 0 || link.answered() <= lastBeforeCut) {
      return;
    }
    baseRoundTrip = Math.min(baseRoundTrip, roundTrip);
    if (answers < 0 || now - lastAnswerAt > OUTAGE) {
      startInterval(mark(now));
      lossWindow = interval;
    } else {
      // A queue that grows only raises the round trip, so the falls are what measures jitter.
      jitter += (Math.max(0, lastRoundTrip - roundTrip) - jitter) / 16;
      lowestRoundTrip = Math.min(lowestRoundTrip, roundTrip);
      if (++answers >= INTERVAL_ANSWERS && now - interval.time >= INTERVAL) {
        endInterval(mark(now));
      }
    }
    lastRoundTrip = roundTrip;
    lastAnswerAt = now;
  }

  private Mark mark(long now) {
    long oldest = link.sent() - PacketLink.HISTORY + 1;
    long known = Math.max(link.answered(), oldest);
    long bytes = bytesUpTo[(int) (known % PacketLink.HISTORY)];
    // Packets that have left the history are taken to be as long as those in it.
    bytes -= (known - link.answered()) * (bytesSent - bytes) / PacketLink.HISTORY;
    return new Mark(now, link.answered(), link.delivered(), bytes);
  }

  private void startInterval(Mark start) {
    interval = start;
    answers = 0;
    lowestRoundTrip = Long.MAX_VALUE;
  }

  private void endInterval(Mark end) {
    if (roundTripAtCut >= 0 && Math.abs(lowestRoundTrip - roundTripAtCut) < QUEUE / 2 + jitter) {
      // The cut changed nothing, so the delay is a longer route or another's queue.
      baseRoundTrip = lowestRoundTrip;
      growth = FASTEST_GROWTH;
    }
    roundTripAtCut = -1;
    if (lowestRoundTrip - baseRoundTrip > QUEUE + 4 * jitter) {
      cut(0.85 * end.deliveredRateSince(interval));
      roundTripAtCut = lowestRoundTrip;
      pauseToDrain(end);
      return;
    }
    if (end.answered - lossWindow.answered >= LOSS_PACKETS) {
      if (end.arrivedShareSince(lossWindow) < 1 - HEAVY_LOSS) {
        cut(end.deliveredRateSince(lossWindow));
        return;
      }
      lossWindow = end;
    }
    rate = Math.min(UNLIMITED, rate * (1 + growth));
    growth = Math.min(FASTEST_GROWTH, growth * 1.5);
    startInterval(end);
  }

  private void cut(double to) {
    rate = Math.max(FLOOR, Math.min(rate, to));
    growth = FIRST_GROWTH;
    lastBeforeCut = link.sent();
    answers = -1;
  }

  private void pauseToDrain(Mark end) {
    double inFlight = (bytesSent - end.bytes) * end.arrivedShareSince(interval);
    long queue = (long) (inFlight * 1e9 / rate) - baseRoundTrip;
    freeAt = Math.max(freeAt, end.time + Math.min(queue, LONGEST_PAUSE));
  }
}
