package dev.tactus.core.service;

/**
 * A message's idempotency key, with the client's request that led to the message.
 *
 * @param value the key as a handler sees it
 * @param digest of that request's data, or else what tells this message from others with its value
 * @param player who sent that request, or empty
 */
public record MessageKey(String value, String digest, String player) {
  /**
   * Reads what {@link #encode} gave, or the bare key with which a room has called {@code service}.
   */
  public static MessageKey decode(String text, String service) {
    String[] parts = text.split("\n", 3);
    return parts.length == 3
        ? new MessageKey(parts[0], parts[1], parts[2])
        : new MessageKey(text, service, "");
  }

  /** As it travels with a call. A derived value has no line break, so the parts stay apart. */
  public String encode() {
    return value + "\n" + digest + "\n" + player;
  }
}
