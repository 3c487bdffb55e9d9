package dev.tactus.simulation.backend;

import dev.tactus.spi.record.Frame;
import java.util.List;

/**
 * A write to a running match's record. Each uses up frame numbers, which tell a repeat from a new
 * one.
 */
sealed interface MatchWrite {
  record Append(List<Frame> frames) implements MatchWrite {}

  record Roll(String name, Frame last, List<Frame> first) implements MatchWrite {}

  /** Keeps the running part's first {@code kept} frames, which end at {@code bytes}. */
  record Cut(int kept, long bytes) implements MatchWrite {}
}
