package dev.tactus.core.net.webtransport;

import dev.tactus.core.net.TlsIdentity;
import java.util.Map;

/** What a listener shows in its handshakes. Safe on any thread. */
interface Certificates {
  /** The fields that let the client of a new ticket trust the listener. */
  Map<String, Object> ticketFields();

  /** The identity for a handshake now. Call it only after the first ticket. */
  TlsIdentity current();
}
