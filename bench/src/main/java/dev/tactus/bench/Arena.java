package dev.tactus.bench;

import java.util.List;

/** What the benchmarks know of the example arena. */
final class Arena {
  static final String KIND = "arena";
  static final int PLAYERS = 10;
  static final int HERTZ = 20;
  static final int STEER = 1;
  static final List<String> STEERING =
      List.of(
          "{\"x\":1,\"y\":0.25}",
          "{\"x\":-1,\"y\":-0.25}",
          "{\"x\":-0.5,\"y\":1}",
          "{\"x\":0.5,\"y\":-1}");

  private Arena() {}
}
