package dev.tactus.core.mend.jdk;

import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Random} that draws from the match's stream in a step. One that was given a seed in a
 * step keeps to that seed, since a replay gives it the same.
 */
public class RoomRandom extends Random {
  private static final long serialVersionUID = 1;

  /** It has no initialiser, because the superclass's constructor sets it through setSeed. */
  private boolean isSeededInStep;

  /** Outside a step, only a generator with no seed draws from a keyed request. */
  private transient boolean hasSeed;

  public RoomRandom() {
    isSeededInStep = false;
    hasSeed = false;
  }

  public RoomRandom(long seed) {
    super(seed);
  }

  /** Whether a step draws from this generator's own state, which a snapshot must then hold. */
  public final boolean isSeededInStep() {
    return isSeededInStep;
  }

  /** The match's stream in a step; otherwise null. */
  static @Nullable Random stream() {
    Environment match = CurrentStep.environment();
    return match == null ? null : match.random();
  }

  /** Null if it draws from its own state. */
  private @Nullable Random source() {
    Random stream = isSeededInStep ? null : stream();
    return stream != null || hasSeed ? stream : CurrentRequest.chance();
  }

  @Override
  public synchronized void setSeed(long seed) {
    super.setSeed(seed);
    hasSeed = true;
    isSeededInStep = stream() != null;
  }

  @Override
  protected int next(int bits) {
    Random stream = source();
    return stream == null ? super.next(bits) : stream.nextInt() >>> (Integer.SIZE - bits);
  }

  /** The inherited method keeps a value for its next call, which may be another room's. */
  @Override
  public synchronized double nextGaussian() {
    Random stream = source();
    return stream == null ? super.nextGaussian() : stream.nextGaussian();
  }
}
