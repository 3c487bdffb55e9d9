package dev.tactus.core.mend.jdk;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.util.Random;

/** A {@link SecureRandom} that draws from the match's stream in a step. */
public class RoomSecureRandom extends SecureRandom {
  private static final long serialVersionUID = 1;

  public RoomSecureRandom() {}

  public RoomSecureRandom(byte[] seed) {
    super(seed);
  }

  protected RoomSecureRandom(SecureRandomSpi source, Provider provider) {
    super(source, provider);
  }

  public static SecureRandom getInstanceStrong() throws NoSuchAlgorithmException {
    return around(SecureRandom.getInstanceStrong());
  }

  public static SecureRandom getInstance(String algorithm) throws NoSuchAlgorithmException {
    return around(SecureRandom.getInstance(algorithm));
  }

  private static SecureRandom around(SecureRandom real) {
    return CurrentStep.makesForRooms()
        ? new RoomSecureRandom(new Source(real), real.getProvider())
        : real;
  }

  @Override
  public void nextBytes(byte[] bytes) {
    Random stream = RoomRandom.stream();
    if (stream == null) {
      super.nextBytes(bytes);
    } else {
      stream.nextBytes(bytes);
    }
  }

  @Override
  public byte[] generateSeed(int length) {
    if (RoomRandom.stream() == null) {
      return super.generateSeed(length);
    }
    byte[] seed = new byte[length];
    nextBytes(seed);
    return seed;
  }

  @Override
  public synchronized double nextGaussian() {
    Random stream = RoomRandom.stream();
    return stream == null ? super.nextGaussian() : stream.nextGaussian();
  }

  /** The algorithm that the plugin asked for, which it gets outside a step. */
  private static final class Source extends SecureRandomSpi {
    private static final long serialVersionUID = 1;

    private final SecureRandom real;

    Source(SecureRandom real) {
      this.real = real;
    }

    @Override
    protected void engineSetSeed(byte[] seed) {
      real.setSeed(seed);
    }

    @Override
    protected void engineNextBytes(byte[] bytes) {
      real.nextBytes(bytes);
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
      return real.generateSeed(length);
    }
  }
}
