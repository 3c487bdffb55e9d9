package dev.tactus.core.match;

import java.util.Set;

/**
 * What a step's leaves, kicks and close must wait for before anyone is told of them. It isn't an
 * output, so it is no part of the digest.
 *
 * @param inputs the numbers of the step's inputs that caused them
 * @param chains the chains of calls to wait for; see {@link Match#awaitsAny}
 */
public record Departures(Set<Integer> inputs, Set<Long> chains) {
  public static final Departures NONE = new Departures(Set.of(), Set.of());
}
