package dev.tactus.redis;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The latest version that this node has seen of each of the store's buckets. Safe on any thread.
 */
final class KnownVersions implements AutoCloseable {
  /**
   * How far a bucket's history has come. See {@code store-version.lua}.
   *
   * @param era zero if the bucket has no version
   */
  record Version(long era, long writes) {}

  /** The file has an era and a count of writes for each bucket, and then this. */
  private static final int ACCEPTED = 2 * Buckets.COUNT;

  private final MappedFile file;

  KnownVersions(Path path) throws IOException {
    file = MappedFile.open(path, ACCEPTED + 1);
  }

  synchronized Version of(int bucket) {
    return new Version(file.numbers.get(2 * bucket), file.numbers.get(2 * bucket + 1));
  }

  /** The era is stored first, so that a kill between the two leaves a version that was reached. */
  synchronized void learn(int bucket, Version version) {
    if (version.writes() > of(bucket).writes()) {
      file.numbers.put(2 * bucket, version.era()).put(2 * bucket + 1, version.writes());
    }
  }

  /** Forgets all versions if this time of an accepted loss is news, and says whether it is. */
  synchronized boolean forgetIfAccepted(long acceptedMillis) {
    boolean isNews = acceptedMillis > file.numbers.get(ACCEPTED);
    if (isNews) {
      file.numbers.put(0, new long[ACCEPTED]).put(ACCEPTED, acceptedMillis);
    }
    return isNews;
  }

  @Override
  public void close() {
    file.close();
  }
}
