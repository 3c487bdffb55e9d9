package dev.tactus.core.snapshot;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;

/** Saves with one {@link Snapshots} and restores with another, as two processes would. */
abstract class SnapshotFixture {
  static final Snapshots.Owner OWNER = new Snapshots.Owner(new Object(), Map.of(), List.of());

  static Snapshots snapshots() {
    return new Snapshots(SnapshotFixture.class.getClassLoader());
  }

  static ByteString save(Object state) {
    return snapshots().save(state, OWNER).bytes();
  }

  @SuppressWarnings("unchecked")
  static <T> T copy(T state) {
    return (T) snapshots().restore(save(state), OWNER);
  }
}
