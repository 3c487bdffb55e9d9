package dev.tactus.core.state;

import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.StateHead;

/** Sends one room's pushes to its viewers. They may be buffered until {@link #flush}. */
public interface PushSender {
  /** For sessions on this node, which can be written to at once. */
  PushSender DIRECT =
      new PushSender() {
        @Override
        public void push(PushTarget to, PushMessage push, boolean isTransient) {
          Session session = (Session) to;
          if (isTransient) {
            session.pushTransient(push, session.attachment());
          } else {
            session.push(push);
          }
        }

        @Override
        public boolean isKeepingUp(PushTarget to) {
          return ((Session) to).isKeepingUp();
        }

        @Override
        public boolean pushState(PushTarget to, long attachment, PushMessage push, StateHead head) {
          return ((Session) to).pushState(push, head, attachment);
        }
      };

  void push(PushTarget to, PushMessage push, boolean isTransient);

  /** Whether a state is worth encoding for this client now. */
  boolean isKeepingUp(PushTarget to);

  /**
   * Sends a state on one attachment only, and returns false if the client is known to be behind.
   */
  boolean pushState(PushTarget to, long attachment, PushMessage push, StateHead head);

  default void flush() {}
}
