package dev.tactus.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class UnloadingTest {
  /** A state that takes each way into the JDK's own caches. */
  public static final class State implements Supplier<Object> {
    enum Suit {
      CLUBS
    }

    record Card(int rank) implements Serializable {}

    @SuppressWarnings("serial")
    static final class Pile extends TreeSet<Card> {
      Pile() {
        super(((Comparator<Card> & Serializable) (a, b) -> a.rank - b.rank).reversed());
        add(new Card(1));
      }
    }

    @Override
    public Object get() {
      return List.of(new Pile(), Collections.singleton(new Card(2)), new EnumMap<>(Suit.class));
    }
  }

  @Test
  void nothingKeepsThePluginsClasses() throws Exception {
    WeakReference<ClassLoader> plugin = saveAndRestoreInAPlugin();
    for (int i = 0; i < 10 && plugin.get() != null; i++) {
      System.gc();
    }
    assertThat(plugin.get()).isNull();
  }

  private static WeakReference<ClassLoader> saveAndRestoreInAPlugin() throws Exception {
    URL classes = State.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
      Object state =
          ((Supplier<?>) loader.loadClass(State.class.getName()).getConstructor().newInstance())
              .get();
      Snapshots snapshots = new Snapshots(loader);
      Object back =
          snapshots.restore(
              snapshots.save(state, SnapshotFixture.OWNER).bytes(), SnapshotFixture.OWNER);
      // A record's equals would leave its class in a cache of the JDK's.
      assertThat((List<?>) back).hasSize(3);
      return new WeakReference<>(loader);
    }
  }
}
