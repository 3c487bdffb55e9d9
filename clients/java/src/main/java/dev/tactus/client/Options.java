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
  boolean jsonState;
  boolean datagrams = true;
  int maxFrameBytes = 262_144;
  int maxPending = 1024;
  Duration requestTimeout = Duration.ofSeconds(15);
  Duration silenceTimeout = Duration.ofSeconds(10);
  Duration firstBackoff = Duration.ofMillis(250);
  Duration maxBackoff = Duration.ofSeconds(5);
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

  /** Whether to ask for state as JSON, which is easier to read in a capture. Default: false. */
  public Options jsonState(boolean value) {
    jsonState = value;
    return this;
  }

  /** Whether to use UDP beside the connection, if the server offers it. Default: true. */
  public Options datagrams(boolean value) {
    datagrams = value;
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

  /** How long a request may take, time offline included. Default: 15 s. */
  public Options requestTimeout(Duration time) {
    requestTimeout = checked("requestTimeout", time);
    return this;
  }

  /** How long a connect, a ping or a resume may go unanswered. Default: 10 s. */
  public Options silenceTimeout(Duration time) {
    silenceTimeout = checked("silenceTimeout", time);
    return this;
  }

  /**
   * The wait before the first attempt to reconnect. Each wait is twice the last, and is cut by up
   * to half at random. Default: 250 ms.
   */
  public Options firstBackoff(Duration time) {
    firstBackoff = checked("firstBackoff", time);
    return this;
  }

  /** The longest wait before an attempt to reconnect. Default: 5 s. */
  public Options maxBackoff(Duration time) {
    maxBackoff = checked("maxBackoff", time);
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
