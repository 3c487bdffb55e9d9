package dev.tactus.api;

/**
 * Someone who has logged in.
 *
 * @param id the same for good, whichever way the player logs in
 */
public record Player(String id) {}
