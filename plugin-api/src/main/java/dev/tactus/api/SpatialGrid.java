package dev.tactus.api;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * An index of things on a plane, which finds those near a point without looking at the rest.
 *
 * <p>Things are told apart as a map's keys are, so a thing's hash code must not change while it is
 * here. A search returns a new list, in the order in which its things were first put. Moving a
 * thing doesn't change that order. A thing at NaN is never found.
 *
 * <p>A room may keep a grid in its saved state. It isn't thread-safe, but any number of threads may
 * search one that no longer changes.
 */
public final class SpatialGrid<T> {
  // Snapshots store these fields by name. The transient ones differ between equal grids.
  private final double cellSize;
  private final Map<T, Entry<T>> entries = new LinkedHashMap<>();
  private final transient Map<Long, List<Entry<T>>> cells = new HashMap<>();
  private transient long added;

  private static final class Entry<T> {
    T thing;
    double x;
    double y;
    final transient long order;
    transient int indexInCell;

    Entry(T thing, long order) {
      this.thing = thing;
      this.order = order;
    }
  }

  /** The size of a cell affects only speed. The usual radius of a search is a good one. */
  public SpatialGrid(double cellSize) {
    if (!(cellSize > 0 && Double.isFinite(cellSize))) {
      throw new IllegalArgumentException(
          "a cell's size must be finite and above 0, not " + cellSize);
    }
    this.cellSize = cellSize;
  }

  /** Adds a thing, or moves it. It takes the place of one that it equals. */
  public void put(T thing, double x, double y) {
    Entry<T> entry = entries.get(thing);
    long cell = cellAt(x, y);
    if (entry == null) {
      entry = new Entry<>(thing, added++);
      entries.put(thing, entry);
      addToCell(entry, cell);
    } else if (cell != cellAt(entry.x, entry.y)) {
      removeFromCell(entry);
      addToCell(entry, cell);
    }
    entry.thing = thing;
    entry.x = x;
    entry.y = y;
  }

  /** Removes a thing, if it is here. */
  public void remove(T thing) {
    Entry<T> entry = entries.remove(thing);
    if (entry != null) {
      removeFromCell(entry);
    }
  }

  /** Removes all things. */
  public void clear() {
    entries.clear();
    cells.clear();
  }

  /** The things that are at most {@code radius} from a point. */
  public List<T> near(double x, double y, double radius) {
    double squared = radius * radius;
    return search(
        x - radius,
        y - radius,
        x + radius,
        y + radius,
        entry -> {
          double dx = entry.x - x;
          double dy = entry.y - y;
          return Double.isFinite(squared)
              ? dx * dx + dy * dy <= squared
              : StrictMath.hypot(dx, dy) <= radius;
        });
  }

  /** The things in a rectangle, with its edges. */
  public List<T> within(double minX, double minY, double maxX, double maxY) {
    return search(minX, minY, maxX, maxY, entry -> true);
  }

  private List<T> search(
      double minX, double minY, double maxX, double maxY, Predicate<Entry<T>> isWanted) {
    List<Entry<T>> found = new ArrayList<>();
    for (Iterable<Entry<T>> cell : cellsOver(minX, minY, maxX, maxY)) {
      for (Entry<T> entry : cell) {
        boolean isInside = entry.x >= minX && entry.x <= maxX && entry.y >= minY && entry.y <= maxY;
        if (isInside && isWanted.test(entry)) {
          found.add(entry);
        }
      }
    }
    found.sort(Comparator.comparingLong(entry -> entry.order));
    List<T> things = new ArrayList<>(found.size());
    found.forEach(entry -> things.add(entry.thing));
    return things;
  }

  /** An area with more cells than there are things is searched as one cell. */
  private List<Iterable<Entry<T>>> cellsOver(double minX, double minY, double maxX, double maxY) {
    long left = indexOf(minX);
    long top = indexOf(minY);
    long columns = indexOf(maxX) - left + 1;
    long rows = indexOf(maxY) - top + 1;
    if (columns <= 0 || rows <= 0) {
      return List.of();
    } else if ((double) columns * rows > entries.size()) {
      return List.of(entries.values());
    }
    List<Iterable<Entry<T>>> covered = new ArrayList<>();
    for (long column = left; column < left + columns; column++) {
      for (long row = top; row < top + rows; row++) {
        covered.add(cells.getOrDefault(keyOf(column, row), List.of()));
      }
    }
    return covered;
  }

  private void addToCell(Entry<T> entry, long key) {
    List<Entry<T>> cell = cells.computeIfAbsent(key, absent -> new ArrayList<>());
    entry.indexInCell = cell.size();
    cell.add(entry);
  }

  private void removeFromCell(Entry<T> entry) {
    long key = cellAt(entry.x, entry.y);
    List<Entry<T>> cell = requireNonNull(cells.get(key));
    Entry<T> last = cell.get(cell.size() - 1);
    last.indexInCell = entry.indexInCell;
    cell.set(entry.indexInCell, last);
    cell.remove(cell.size() - 1);
    if (cell.isEmpty()) {
      cells.remove(key);
    }
  }

  private long cellAt(double x, double y) {
    return keyOf(indexOf(x), indexOf(y));
  }

  /** The outermost cells reach to infinity, so that no count of cells overflows. */
  private long indexOf(double coordinate) {
    return (long) Math.max(-0x1p60, Math.min(0x1p60, Math.floor(coordinate / cellSize)));
  }

  /** With the golden ratio as the factor, cells that share a key are too far apart for a search. */
  private static long keyOf(long column, long row) {
    return column * 0x9E3779B97F4A7C15L + row;
  }
}
