package dev.tactus.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.SpatialGrid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The grid against a search through everything, with snapshots in between. */
class SpatialGridTest extends SnapshotFixture {
  private static final double[] AWKWARD = {
    Double.NaN, 1 / 0.0, -1 / 0.0, Double.MAX_VALUE, -1e300, 1e200, 0x1p63, -0x1p31, 1e17, -0.0
  };
  private static final double[] CELL_SIZES = {1e-300, 0.25, 7, 20, 500, 1e300};

  record Point(double x, double y) {}

  @Property(tries = 200)
  void findsWhatASearchThroughEverythingFindsAndInThatOrder(@ForAll long seed) {
    Random random = new Random(seed);
    SpatialGrid<Integer> grid = new SpatialGrid<>(CELL_SIZES[random.nextInt(CELL_SIZES.length)]);
    Map<Integer, Point> all = new LinkedHashMap<>();
    for (int step = 0; step < 400; step++) {
      int thing = random.nextInt(150);
      int choice = random.nextInt(400);
      if (choice == 0) {
        grid.clear();
        all.clear();
      } else if (choice < 3) {
        grid = copy(grid);
      } else if (choice < 60) {
        grid.remove(thing);
        all.remove(thing);
      } else {
        all.put(thing, new Point(number(random), number(random)));
        grid.put(thing, all.get(thing).x(), all.get(thing).y());
      }
      double x = number(random);
      double y = number(random);
      double reach = number(random) / 2;
      Predicate<Point> inSquare =
          at -> at.x >= x - reach && at.x <= x + reach && at.y >= y - reach && at.y <= y + reach;
      assertThat(grid.within(x - reach, y - reach, x + reach, y + reach))
          .isEqualTo(where(all, inSquare));
      assertThat(grid.near(x, y, reach))
          .isEqualTo(where(all, inSquare.and(at -> Math.hypot(at.x - x, at.y - y) <= reach)));
    }
  }

  /** Whole numbers put many things on the edge of a cell or of a search. */
  private static double number(Random random) {
    return random.nextInt(20) == 0
        ? AWKWARD[random.nextInt(AWKWARD.length)]
        : random.nextInt(-50, 50) + (random.nextBoolean() ? 0 : random.nextDouble());
  }

  private static List<Integer> where(Map<Integer, Point> all, Predicate<Point> test) {
    return all.keySet().stream().filter(thing -> test.test(all.get(thing))).toList();
  }

  @Test
  void itMayChangeWhileAResultIsInUse() {
    SpatialGrid<String> grid = new SpatialGrid<>(10);
    List.of("a", "b", "c").forEach(name -> grid.put(name, 1, 1));
    for (String name : grid.near(0, 0, 5)) {
      grid.remove(name);
      grid.put(name + name, 2, 2);
    }
    assertThat(grid.near(0, 0, 5)).containsExactly("aa", "bb", "cc");
  }

  @Test
  void aThingTakesThePlaceOfOneThatItEquals() {
    SpatialGrid<Point> grid = new SpatialGrid<>(10);
    Point second = new Point(1, 2);
    grid.put(new Point(1, 2), 0, 0);
    grid.put(second, 30, 0);
    assertThat(grid.near(0, 0, 100)).singleElement().isSameAs(second);
  }

  @Test
  void aCellMustHaveASize() {
    for (double size : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertThatThrownBy(() -> new SpatialGrid<>(size)).hasMessageContaining("not " + size);
    }
  }

  record Orc(int id) {}

  record Camp(SpatialGrid<Orc> units) {}

  record Goblin(long id, List<String> loot) {}

  record NewCamp(SpatialGrid<Goblin> units) {}

  @Test
  void itsThingsMoveToAnotherBuild() {
    Camp camp = new Camp(new SpatialGrid<>(10));
    for (int id = 20; id > 0; id--) {
      camp.units().put(new Orc(id), id * 4, 0);
    }
    SpatialGrid<Goblin> moved =
        ((NewCamp) snapshots().migrate(save(camp), NewCamp.class, OWNER)).units();
    moved.remove(new Goblin(2, List.of()));
    moved.put(new Goblin(20, List.of()), 0, 0);
    assertThat(moved.near(0, 0, 12)).map(Goblin::id).containsExactly(20L, 3L, 1L);
  }
}
