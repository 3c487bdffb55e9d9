package dev.tactus.core.mend.jdk;

import static java.util.Objects.requireNonNullElseGet;

import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Takes the place of {@link ThreadLocalRandom}, which is final. It has no state of its own. */
public final class RoomThreadRandom extends Random {
  private static final long serialVersionUID = 1;
  private static final RoomThreadRandom INSTANCE = new RoomThreadRandom();

  private RoomThreadRandom() {}

  public static RoomThreadRandom current() {
    return INSTANCE;
  }

  private static Random source() {
    Random stream = RoomRandom.stream();
    return stream != null
        ? stream
        : requireNonNullElseGet(CurrentRequest.chance(), ThreadLocalRandom::current);
  }

  @Override
  protected int next(int bits) {
    return source().nextInt() >>> (Integer.SIZE - bits);
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // There is no state to guard.
  public double nextGaussian() {
    return source().nextGaussian();
  }
}
