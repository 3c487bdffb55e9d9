package dev.tactus.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Pins how format 2 encodes a game's own classes. The fixture holds a new {@link World}. */
class GameFixtureTest extends SnapshotFixture {
  record Item(int price) {}

  @SuppressWarnings("serial")
  static final class Bag extends ArrayList<Item> {
    int capacity = 3;
  }

  static final class World {
    static final Item SWORD = new Item(5);
    static final List<Item> SHOP = List.of(new Item(1), new Item(2));

    final World self = this;
    final Bag bag = new Bag();
    final Map<String, Set<Integer>> immutables = Map.of("a", Set.of(1, 2));
    final Random random = new Random(7);
    final TreeSet<Item> dearest =
        new TreeSet<>(((Comparator<Item> & Serializable) (a, b) -> a.price - b.price).reversed());

    World() {
      bag.addAll(List.of(SWORD, SHOP.get(1)));
      dearest.addAll(SHOP);
    }
  }

  @Test
  void theEncodingOfFormat2IsStillRead() throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("format-2-game.bin")) {
      World world = (World) snapshots().restore(ByteString.readFrom(fixture), OWNER);
      assertThat(world.self).isSameAs(world);
      assertThat(world.bag.capacity).isEqualTo(3);
      assertThat(world.bag.get(0)).isSameAs(World.SWORD);
      assertThat(world.bag.get(1)).isSameAs(World.SHOP.get(1));
      assertThat(world.immutables).isEqualTo(Map.of("a", Set.of(1, 2)));
      assertThat(world.random.nextLong()).isEqualTo(new Random(7).nextLong());
      world.dearest.add(World.SWORD);
      assertThat(world.dearest).extracting(Item::price).containsExactly(5, 2, 1);
    }
  }
}
