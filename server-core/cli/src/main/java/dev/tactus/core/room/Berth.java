package dev.tactus.core.room;

/**
 * A player's place in a room, as its node tells their gate.
 *
 * @param isSeat false for a spectator
 * @param isLeaving the room is going to another node
 */
record Berth(String room, boolean isSeat, long epoch, boolean isLeaving) {}
