package dev.tactus.core.state;

import dev.tactus.api.Precision;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Makes random views from records, maps and lists, and changes them a little at a time. */
final class RandomViews {
  sealed interface Entity {}

  record Ship(long id, @Precision(0.01) double x, float y, Object cargo) implements Entity {}

  record Gem(String id, Object value) implements Entity {}

  private static final List<String> TEXTS =
      List.of("", "id", "a", "0", "-1", "007", "__proto__", "\uFEFF", "名😀", "x".repeat(65));
  private static final List<Object> NUMBERS =
      List.of(
          0,
          0.0,
          -0.0,
          1e300,
          Double.MIN_VALUE,
          Double.NaN,
          1e-13,
          1e-14,
          0.1f,
          (1L << 53) - 1,
          1 - (1L << 53),
          1L << 53,
          Long.MIN_VALUE,
          BigInteger.TEN.pow(25),
          17_592_186_044_415.0);

  private final Random random;

  RandomViews(Random random) {
    this.random = random;
  }

  Object value(int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 14)) {
      case 0 -> random.nextBoolean() ? null : random.nextBoolean();
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> pick(NUMBERS);
      case 3 -> random.nextInt(-9999, 9999) / Math.pow(10, random.nextInt(16));
      case 4 -> random.nextGaussian();
      case 5 -> random.nextInt(10) == 0 ? "half \uD83D" : pick(TEXTS);
      case 6 -> "text " + random.nextInt(5000);
      case 7 -> entity(depth, random.nextBoolean());
      case 8, 9, 10 -> list(depth);
      default -> map(depth);
    };
  }

  private Entity entity(int depth, boolean isShip) {
    return isShip
        ? new Ship(random.nextInt(60), random.nextGaussian(), random.nextFloat(), value(depth - 1))
        : new Gem("g" + random.nextInt(60), value(depth - 1));
  }

  private List<Object> list(int depth) {
    int kind = random.nextInt(3);
    List<Object> list = new ArrayList<>();
    for (int left = size(depth); left > 0; left--) {
      list.add(kind == 0 ? value(depth - 1) : entity(depth, kind == 1));
    }
    return list;
  }

  private Map<Object, Object> map(int depth) {
    boolean byNumber = random.nextBoolean();
    Map<Object, Object> map =
        random.nextInt(4) == 0
            ? new TreeMap<>(Comparator.comparing(Object::toString).reversed())
            : new LinkedHashMap<>();
    for (int left = size(depth); left > 0; left--) {
      map.put(key(byNumber), value(depth - 1));
    }
    return map;
  }

  private int size(int depth) {
    return random.nextInt(depth == 1 && random.nextInt(4) == 0 ? 90 : 6);
  }

  private Object key(boolean isNumber) {
    if (isNumber) {
      return random.nextInt(30) == 0 ? random.nextLong() >> 10 : random.nextLong(-5, 99);
    }
    return random.nextInt(4) == 0 ? pick(TEXTS) : "k" + random.nextInt(99);
  }

  /** Changes lists and maps in place, as a game does. */
  @SuppressWarnings("unchecked")
  Object change(Object value) {
    if (value == null || random.nextInt(20) == 0) {
      return value(2);
    } else if (value instanceof Ship ship) {
      return new Ship(ship.id(), ship.x() + random.nextGaussian(), ship.y(), change(ship.cargo()));
    } else if (value instanceof Gem gem) {
      return new Gem(gem.id(), change(gem.value()));
    } else if (value instanceof List<?> list && !list.isEmpty()) {
      changeList((List<Object>) list);
      return list;
    } else if (value instanceof Map<?, ?> map && !map.isEmpty()) {
      changeMap((Map<Object, Object>) map);
      return map;
    } else if (value instanceof Long number && random.nextBoolean()) {
      return number + random.nextInt(-300, 300);
    } else if (value instanceof Double && random.nextBoolean()) {
      return random.nextInt(-999, 999) / 100.0;
    }
    return value(random.nextInt(2));
  }

  private void changeList(List<Object> list) {
    int at = random.nextInt(list.size());
    Object added =
        list.get(0) instanceof Entity ? entity(1, list.get(0) instanceof Ship) : value(1);
    switch (random.nextInt(8)) {
      case 0 -> list.remove(at);
      case 1 -> list.add(at, added);
      case 2 -> Collections.shuffle(list, random);
      case 3 -> Collections.rotate(list, random.nextInt(-3, 4));
      case 4 -> {
        list.remove(0);
        list.add(added);
      }
      case 5 -> list.replaceAll(element -> random.nextBoolean() ? change(element) : element);
      default -> list.set(at, change(list.get(at)));
    }
  }

  private void changeMap(Map<Object, Object> map) {
    Object key = pick(List.copyOf(map.keySet()));
    switch (random.nextInt(5)) {
      case 0 -> map.remove(key);
      case 1 -> map.put(key(key instanceof Long ^ (random.nextInt(20) == 0)), value(1));
      case 2 -> map.replaceAll((name, member) -> random.nextBoolean() ? change(member) : member);
      default -> map.put(key, change(map.get(key)));
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
