package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.core.value.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Random;

/** SHA-256 of the seed and a counter: players can't predict it, and its state is one number. */
final class MatchRandom extends Random {
  private static final long serialVersionUID = 1;
  private static final int WORDS_PER_BLOCK = 8;

  private final byte[] seed;
  private final transient MessageDigest sha256 = Sha256.digest();
  private transient ByteBuffer block = ByteBuffer.allocate(0);
  private long blockNumber = -1;
  long drawn;

  MatchRandom(ByteString seed) {
    super(0);
    this.seed = seed.toByteArray();
  }

  @Override
  protected int next(int bits) {
    if (blockNumber != drawn / WORDS_PER_BLOCK) {
      blockNumber = drawn / WORDS_PER_BLOCK;
      sha256.update(seed);
      block =
          ByteBuffer.wrap(
              sha256.digest(ByteBuffer.allocate(Long.BYTES).putLong(blockNumber).array()));
    }
    return block.getInt((int) (drawn++ % WORDS_PER_BLOCK) * Integer.BYTES)
        >>> (Integer.SIZE - bits);
  }

  /** Uses Box-Muller. The inherited method caches a value, which snapshots would have to save. */
  @Override
  public synchronized double nextGaussian() {
    double radius = StrictMath.sqrt(-2 * StrictMath.log(1 - nextDouble()));
    return radius * StrictMath.cos(2 * StrictMath.PI * nextDouble());
  }
}
