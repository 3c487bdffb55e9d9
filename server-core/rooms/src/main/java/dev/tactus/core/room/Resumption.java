package dev.tactus.core.room;

/**
 * How a restored match goes on.
 *
 * @param matchTime where its clock stood, which may be past its last step
 * @param stepsAtOnce whether its players may be connected and waiting
 * @param awaitsPlayers false for a planned move, in which nobody drops
 */
public record Resumption(
    long epoch, StepWatcher watcher, long matchTime, boolean stepsAtOnce, boolean awaitsPlayers) {}
