package dev.tactus.core.recovery;

import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Marks in the cluster's directory, where a match's next owner finds them even if the dead node
 * never comes back.
 */
record SharedCrashMarks(ClusterDirectory directory) implements CrashMarks {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration LIFETIME = Duration.ofDays(2);
  private static final Duration BRIEF = Duration.ofSeconds(1);

  @Override
  public boolean isLocal() {
    return false;
  }

  @Override
  public CrashMark read(long gameId) throws IOException {
    byte[] kept = HexFormat.of().parseHex(directory.get(nameOf(gameId)));
    return kept.length == 0
        ? CrashMark.NONE
        : CrashMark.readFrom(ByteBuffer.wrap(kept)).afterDeath();
  }

  @Override
  public void write(long gameId, CrashMark mark) {
    try {
      directory.lease(
          nameOf(gameId),
          HexFormat.of().formatHex(mark.writeTo(ByteBuffer.allocate(CrashMark.BYTES)).array()),
          mark.equals(CrashMark.NONE) ? BRIEF : LIFETIME);
    } catch (IOException away) {
      LOG.debug("The crash mark of room {} can't be written: {}", gameId, away.toString());
    }
  }

  private static String nameOf(long gameId) {
    return "crashes:" + Long.toUnsignedString(gameId);
  }
}
