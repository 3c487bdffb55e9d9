package dev.tactus.api.store;

/**
 * A value as it was read.
 *
 * @param revision greater after each write, even after a delete; never 0
 */
public record Stored<T>(T value, long revision) {}
