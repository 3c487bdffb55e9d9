package dev.tactus.core.net;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One client's transport, which carries whole frames. {@link #execute} runs on its thread. */
public interface Link extends Executor {
  /** Queues a frame. Frames from one thread keep their order. Safe on any thread. */
  void send(byte[] frame);

  /** Whether a frame is one of Tactus's binary messages. No envelope begins with a byte under 8. */
  static boolean isBinary(byte[] frame) {
    return frame.length > 0 && frame[0] >= 0 && frame[0] < 8;
  }

  /** The longest frame that can be sent. */
  int maxFrameBytes();

  /** Whether the client has fallen behind in reading. Safe on any thread. */
  boolean isCongested();

  /**
   * Stops or resumes reading. Frames that have already been read still arrive. It also has the link
   * ask for {@link Handler#heldBytes} again.
   */
  void setReading(boolean reading);

  /** The link's budget until its login, if it has one. */
  default @Nullable LoginBudget loginBudget() {
    return null;
  }

  /**
   * A refusal costs as much as an answer, so a client that ignores them must be slowed down. If
   * this returns true, handle no frame until {@code resume} has run, on the link's thread.
   */
  default boolean pauseAfterRefusal(Runnable resume) {
    return false;
  }

  /** Closes once everything queued has been sent. Safe on any thread. */
  void close();

  /** Receives a link's events, on the link's thread. */
  interface Handler {
    void onFrame(byte[] frame);

    /** The client will send no more, but may still be reading. */
    void onEndOfInput();

    void onClosed();

    /** The memory of frames that are waiting, or being served. */
    long heldBytes();
  }
}
