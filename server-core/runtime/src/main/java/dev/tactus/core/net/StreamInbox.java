package dev.tactus.core.net;

import com.google.protobuf.ByteString;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.net.TcpStream;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that a stream has read and its service has not received yet. They wait here and not in the
 * mailbox, so any amount takes one message, and none are lost when the owner changes. Safe on any
 * thread.
 */
final class StreamInbox {
  private static final int FULL_BYTES = 256 * 1024;

  private final Runnable onDrained;
  private ByteString bytes = ByteString.EMPTY;
  private @Nullable Reader reader;
  private @Nullable String failure;
  private boolean ended;
  private boolean closed;

  StreamInbox(Runnable onDrained) {
    this.onDrained = onDrained;
  }

  synchronized void deliverTo(ServiceCell owner, TcpStream.Receiver receiver) {
    reader = new Reader(owner, receiver);
    if (!bytes.isEmpty() || ended || closed) {
      signal();
    }
  }

  synchronized void hold() {
    reader = null;
  }

  synchronized boolean wantsMore() {
    return reader != null && !ended && bytes.size() < FULL_BYTES;
  }

  synchronized void add(ByteString more) {
    bytes = bytes.concat(more);
    signal();
  }

  synchronized void end() {
    ended = true;
    signal();
  }

  synchronized void close(@Nullable String why) {
    closed = true;
    failure = why;
    signal();
  }

  private void signal() {
    if (reader != null && !reader.isDue) {
      reader.isDue = true;
      reader.owner.post(reader);
    }
  }

  private final class Reader implements Message {
    final ServiceCell owner;
    final TcpStream.Receiver receiver;
    boolean isDue;
    private boolean knowsEnd;

    Reader(ServiceCell owner, TcpStream.Receiver receiver) {
      this.owner = owner;
      this.receiver = receiver;
    }

    @Override
    public void deliver() {
      ByteString taken;
      boolean isOver;
      synchronized (StreamInbox.this) {
        if (!equals(reader)) {
          return;
        }
        taken = bytes;
        bytes = ByteString.EMPTY;
        isOver = ended || closed;
        isDue = false;
      }
      if (taken.size() >= FULL_BYTES) {
        onDrained.run();
      }
      if ((taken.isEmpty() || owner.guard(() -> receiver.onData(taken))) && isOver) {
        tellEnd();
      }
    }

    private void tellEnd() {
      boolean isEnd;
      boolean isLast;
      String why;
      synchronized (StreamInbox.this) {
        if (!equals(reader)) {
          return;
        }
        isEnd = ended && !knowsEnd;
        knowsEnd = ended;
        isLast = closed;
        why = failure;
        reader = closed ? null : this;
      }
      if ((!isEnd || owner.guard(receiver::onEnd)) && isLast) {
        receiver.onClosed(why);
      }
    }
  }
}
