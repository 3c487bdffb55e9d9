package dev.tactus.client;

import java.net.http.HttpClient;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A client's settings. Each method changes this object, and returns it; a client reads them once,
 * as it is made.
 */
public final class Options {
  Codec codec = Codec.JSON;
  Framing framing = Framing.PACK;
  int packFlag;
  int maxFrameBytes = 262_144;
  int maxPending = 1024;
  Duration timeout = Duration.ofSeconds(10);
  Duration firstRetry = Duration.ofMillis(250);
  Duration longestRetry = Duration.ofSeconds(10);
  Duration giveUpAfter = Duration.ofMinutes(5);
  @Nullable HttpClient http;

  /** The listener's {@code codec}. Default: JSON. */
  public Options codec(Codec value) {
    codec = value;
    return this;
  }

  /** A TCP listener's {@code framing}. Default: pack. */
  public Options framing(Framing value) {
    framing = value;
    return this;
  }

  /** A TCP listener's {@code pack_flag}. Default: 0. */
  public Options packFlag(int flag) {
    require(flag >= 0 && flag <= 1023, "packFlag must be from 0 to 1023");
    packFlag = flag;
    return this;
  }

  /** The server's {@code limits.max_frame_bytes}; a longer message fails. Default: 262,144. */
  public Options maxFrameBytes(int bytes) {
    require(
        bytes >= 1024 && bytes <= Transport.MAX_UNSENT_BYTES,
        "maxFrameBytes must be from 1 KiB to 8 MiB");
    maxFrameBytes = bytes;
    return this;
  }

  /** How many messages may be unsent or unanswered; one more fails at once. Default: 1,024. */
  public Options maxPending(int count) {
    require(count > 0, "maxPending must be positive");
    maxPending = count;
    return this;
  }

  /** How long a request, a ping or an attempt to connect may take. Default: 10 s. */
  public Options timeout(Duration time) {
    timeout = checked("timeout", time);
    return this;
  }

  /**
   * The wait before an attempt to reconnect, which doubles from the first to the longest, and is
   * cut by up to half at random. Default: 250 ms and 10 s.
   */
  public Options backoff(Duration first, Duration longest) {
    require(first.compareTo(longest) <= 0, "the first wait can't be longer than the longest");
    firstRetry = checked("the first wait", first);
    longestRetry = checked("the longest wait", longest);
    return this;
  }

  /** How long the client tries to reconnect before it closes. Default: 5 minutes. */
  public Options giveUpAfter(Duration time) {
    giveUpAfter = checked("giveUpAfter", time);
    return this;
  }

  /** What opens WebSockets, for a proxy or for trust in a certificate of your own. */
  public Options httpClient(HttpClient client) {
    http = client;
    return this;
  }

  private static Duration checked(String what, Duration time) {
    require(
        time.compareTo(Duration.ofMillis(1)) >= 0 && time.toDays() <= 365,
        what + " must be from 1 ms to 365 days");
    return time;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
