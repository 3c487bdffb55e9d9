package dev.tactus.core.mend.jdk;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The factories of {@link Set}, keeping the order that they are given. */
public final class LinkedSets {
  private LinkedSets() {}

  public static <E> Set<E> of(E a, E b) {
    return distinct(a, b);
  }

  public static <E> Set<E> of(E a, E b, E c) {
    return distinct(a, b, c);
  }

  public static <E> Set<E> of(E a, E b, E c, E d) {
    return distinct(a, b, c, d);
  }

  public static <E> Set<E> of(E a, E b, E c, E d, E e) {
    return distinct(a, b, c, d, e);
  }

  public static <E> Set<E> of(E a, E b, E c, E d, E e, E f) {
    return distinct(a, b, c, d, e, f);
  }

  public static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g) {
    return distinct(a, b, c, d, e, f, g);
  }

  public static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g, E h) {
    return distinct(a, b, c, d, e, f, g, h);
  }

  public static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i) {
    return distinct(a, b, c, d, e, f, g, h, i);
  }

  public static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i, E j) {
    return distinct(a, b, c, d, e, f, g, h, i, j);
  }

  @SafeVarargs
  public static <E> Set<E> of(E... elements) {
    return distinct(elements);
  }

  public static <E> Set<E> copyOf(Collection<? extends E> elements) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(List.copyOf(elements)));
  }

  @SafeVarargs
  private static <E> Set<E> distinct(E... elements) {
    Set<E> set = new LinkedHashSet<>();
    for (E element : elements) {
      if (!set.add(requireNonNull(element))) {
        throw new IllegalArgumentException("duplicate element: " + element);
      }
    }
    return Collections.unmodifiableSet(set);
  }
}
