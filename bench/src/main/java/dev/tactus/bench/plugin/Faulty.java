package dev.tactus.bench.plugin;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.time.Duration;

/** A game with a bug, which its player sets off. */
public final class Faulty implements Room {
  public static final String KIND = "faulty";
  public static final int HERTZ = 20;

  /** Takes a {@link Leak}. */
  public static final int LEAK = 1;

  /** The handler never returns. No record has that step, so a restored match is well again. */
  public static final int HANG = 2;

  /** A timer never returns, and a restored match still has that timer. */
  public static final int HANG_SOON = 3;

  /** A timer ends the process with {@link #EXIT_STATUS}, as a crash in native code would. */
  public static final int HALT_SOON = 4;

  /** Does nothing, and so shows that the match plays. */
  public static final int PING = 5;

  public static final int EXIT_STATUS = 9;

  private static final Duration SOON = Duration.ofSeconds(1);

  /** A snapshot has the leak's rate but not what has leaked, so a restore starts it over. */
  public record Options(boolean snapshots) {}

  /** Each tick keeps {@code keptKib} for good, and makes {@code garbageKib} that it drops. */
  public record Leak(int atOnceKib, int keptKib, int garbageKib) {}

  private final Ballast leaked = new Ballast();
  private Leak leak = new Leak(0, 0, 0);
  private Ballast scratch = new Ballast();

  Faulty(RoomContext room, Options options) {
    room.on(
        LEAK,
        Leak.class,
        (player, asked) -> {
          leak = asked;
          leaked.grow(asked.atOnceKib());
        });
    room.on(HANG, Boolean.class, (player, any) -> hang());
    room.on(HANG_SOON, Boolean.class, (player, any) -> room.timers().after(SOON, this::hang));
    room.on(
        HALT_SOON,
        Boolean.class,
        (player, any) -> room.timers().after(SOON, () -> Runtime.getRuntime().halt(EXIT_STATUS)));
    room.on(PING, Boolean.class, (player, any) -> {});
    if (options.snapshots()) {
      room.snapshots(SOON, Leak.class, () -> leak, saved -> leak = saved);
    }
  }

  private void hang() {
    while (scratch.kib() >= 0) {
      Thread.onSpinWait();
    }
  }

  @Override
  public void onTick() {
    leaked.grow(leak.keptKib());
    scratch = new Ballast();
    scratch.grow(leak.garbageKib());
  }
}
