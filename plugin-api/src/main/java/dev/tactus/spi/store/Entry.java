package dev.tactus.spi.store;

/**
 * A stored value.
 *
 * @param revision 1 or more, and greater than any that this key has had, even before a delete
 */
public record Entry(String key, String json, long revision) {}
