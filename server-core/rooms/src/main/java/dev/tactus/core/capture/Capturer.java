package dev.tactus.core.capture;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.core.value.BadValueException;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.ShownClass;
import dev.tactus.core.value.ShownField;
import dev.tactus.core.value.Values;
import dev.tactus.spi.Rounding;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Captures one match's views. The result is always the value that {@link Values#show} would print.
 * Plain records, maps and lists are walked directly, and anything else goes through its JSON. An
 * instance in which nothing can change is walked once, however many views and steps show it.
 */
public final class Capturer {
  /** Anything deeper is probably a cycle, which the JSON writer knows how to cut. */
  private static final int DEEPEST_WALK = 100;

  /** A smaller container that may have changed is simply walked again. */
  private static final int FEWEST_REMEMBERED = 8;

  /** In a cache, this marks a container that has been shown, and whose contents aren't kept. */
  private static final Object SEEN = new Object();

  private record FlawAt(Scalars.Flaw flaw, @Nullable ShownField field) {}

  /** Thrown for a part whose JSON depends on what is around it. */
  private static final class NeedsWholeJson extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsWholeJson() {
      super(null, null, false, false);
    }
  }

  private final Values values;
  private final Layouts layouts;
  private final Scalars scalars = new Scalars(this::onFlaw);
  private final CaptureCache cache = new CaptureCache();

  /** An instance looks different inside a field that has a precision. */
  private final Map<Rounding, CaptureCache> roundedCaches = new HashMap<>(0);

  private final Set<FlawAt> knownFlaws = new HashSet<>(0);

  // The state of the walk.
  private int depth;
  private boolean hasMetMutable;
  private boolean hasNewFlaw;
  private @Nullable ShownField field;
  private @Nullable Layout lastLayout;

  public Capturer(Values values) {
    this.values = values;
    this.layouts = values.cached(Layouts.class, () -> new Layouts(values));
  }

  /** Forgets the instances that the last step's views no longer had. */
  public void onStepBegins() {
    cache.onStepBegins();
    roundedCaches.forEach((rounding, rounded) -> rounded.onStepBegins());
  }

  /** Throws {@link BadValueException} if the view isn't plain data. */
  public Capture capture(@Nullable Object view) {
    depth = 0;
    hasNewFlaw = false;
    field = null;
    try {
      Object root = walk(view, Rounding.NONE);
      if (hasNewFlaw) {
        Json unused = values.show(view); // This logs the flaw, with its path.
      }
      if (!(root instanceof Composite all && all.depth() > DEEPEST_WALK)) {
        return new Capture(root);
      }
    } catch (NeedsWholeJson | BadValueException needsJson) {
      // The JSON writer repairs the view, or refuses it and names the whole path to the cause.
    }

    return new Capture(throughJson(view, Rounding.NONE));
  }

  private void onFlaw(Scalars.Flaw flaw) {
    hasNewFlaw |= knownFlaws.add(new FlawAt(flaw, field));
  }

  private Object walk(@Nullable Object value, Rounding rounding) {
    if (value == null) {
      return Capture.Null.NULL;
    }
    Object scalar = scalars.of(value, rounding);
    if (scalar != null) {
      return scalar;
    }
    Layout layout = layoutOf(value);
    if (layout.form() == ShownClass.Form.ENUM) {
      return ((Enum<?>) value).name();
    }
    if (layout.isImmutable()) {
      return immutable(value, layout, rounding);
    }
    Object captured =
        layout.isContainer() && Contents.sizeOf(value) >= FEWEST_REMEMBERED
            ? container(value, layout, rounding)
            : open(value, layout, rounding);
    hasMetMutable = true;
    return captured;
  }

  /** The members of a container are nearly always of one class. */
  private Layout layoutOf(Object value) {
    if (lastLayout == null || lastLayout.type() != value.getClass()) {
      lastLayout = layouts.of(value.getClass());
    }
    return lastLayout;
  }

  private Object immutable(Object value, Layout layout, Rounding rounding) {
    CaptureCache known = cacheFor(rounding);
    Object captured = known.find(value);
    if (captured == null) {
      boolean hadMetMutable = hasMetMutable;
      hasMetMutable = false;
      captured = open(value, layout, rounding);
      if (!hasMetMutable) {
        known.add(value, captured);
      }
      hasMetMutable |= hadMetMutable;
    }
    return captured;
  }

  /**
   * Most containers are made for one view, so contents are kept only from the second showing on.
   */
  private Object container(Object value, Layout layout, Rounding rounding) {
    CaptureCache known = cacheFor(rounding);
    Object last = known.find(value);
    if (last instanceof Contents contents && contents.areThoseOf(value)) {
      return contents.captured;
    }
    hasMetMutable = false;
    Object captured = open(value, layout, rounding);
    known.add(value, last == null || hasMetMutable ? SEEN : new Contents(value, captured));
    return captured;
  }

  private CaptureCache cacheFor(Rounding rounding) {
    return rounding.isNone()
        ? cache
        : roundedCaches.computeIfAbsent(rounding, first -> new CaptureCache());
  }

  private Object open(Object value, Layout layout, Rounding rounding) {
    if (++depth > DEEPEST_WALK) {
      throw new NeedsWholeJson();
    }
    Object captured =
        switch (layout.form()) {
          case FIELDS -> fields(value, layout, rounding);
          case MAP -> map((Map<?, ?>) value, rounding);
          case COLLECTION -> collection((Collection<?>) value, rounding);
          case ARRAY -> array(value, rounding);
          case OPTIONAL -> walk(((Optional<?>) value).orElse(null), rounding);
          case TREE -> tree((JsonNode) value, rounding);
          case ENUM, CUSTOM -> throughJson(value, rounding);
          case POLYMORPHIC -> throw new NeedsWholeJson();
        };
    depth--;
    return captured;
  }

  private Composite fields(Object value, Layout layout, Rounding inherited) {
    Composite numbers = layout.hasOnlyNumbers() ? Scalars.numbers(value, layout, inherited) : null;
    if (numbers != null) {
      return numbers;
    }
    List<ShownField> fields = layout.fields();
    Object[] members = new Object[fields.size()];
    ShownField outer = field;
    for (int i = 0; i < members.length; i++) {
      ShownField next = fields.get(i);
      field = next;
      Rounding rounding = next.rounding().or(inherited);
      members[i] =
          switch (next.type()) {
            case WHOLE -> scalars.whole(next.getLong(value));
            case DOUBLE -> scalars.real(next.getDouble(value), rounding);
            case OTHER -> walk(next.get(value), rounding);
          };
    }
    field = outer;
    return new Composite(layout.keys(), members);
  }

  private Object map(Map<?, ?> map, Rounding rounding) {
    Composite captured = entries(map.entrySet(), map instanceof SortedMap, rounding);
    if (captured != null) {
      return captured;
    }
    hasMetMutable = true; // Its keys and values haven't been looked at.
    return throughJson(map, rounding);
  }

  /** Null unless the keys are plain and of one class, so that their names and order are known. */
  private @Nullable Composite entries(
      Collection<? extends Map.Entry<?, ?>> all, boolean keepsOrder, Rounding rounding) {
    Map.Entry<?, ?>[] entries = all.toArray(new Map.Entry<?, ?>[all.size()]);
    if (!havePlainKeys(entries)) {
      return null;
    }
    if (!keepsOrder) {
      Arrays.sort(entries, Capturer::compareKeys);
    }
    Keys keys = keysOf(entries);
    if (!keys.areDistinct()) {
      return null;
    }
    Object[] members = new Object[entries.length];
    for (int i = 0; i < members.length; i++) {
      members[i] = walk(entries[i].getValue(), rounding);
    }
    return new Composite(keys, members);
  }

  private boolean havePlainKeys(Map.Entry<?, ?>[] entries) {
    if (entries.length == 0) {
      return true;
    }
    Object first = entries[0].getKey();
    for (Map.Entry<?, ?> entry : entries) {
      if (entry.getKey() == null || entry.getKey().getClass() != first.getClass()) {
        return false;
      }
    }
    return Scalars.isWhole(first)
        || first instanceof String
        || first instanceof Player
        || (first instanceof Enum && layouts.of(first.getClass()).form() == ShownClass.Form.ENUM);
  }

  @SuppressWarnings("unchecked") // Both keys are of one comparable class.
  private static int compareKeys(Map.Entry<?, ?> one, Map.Entry<?, ?> other) {
    return ((Comparable<Object>) one.getKey()).compareTo(other.getKey());
  }

  private Keys keysOf(Map.Entry<?, ?>[] entries) {
    if (entries.length > 0 && entries[0].getKey() instanceof Number) {
      long[] numbers = new long[entries.length];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = ((Number) entries[i].getKey()).longValue();
      }
      return Keys.of(numbers);
    }
    String[] names = new String[entries.length];
    for (int i = 0; i < names.length; i++) {
      Object key = entries[i].getKey();
      names[i] = key instanceof Enum<?> constant ? constant.name() : scalars.text(key.toString());
    }
    return Keys.of(names);
  }

  private Composite collection(Collection<?> collection, Rounding rounding) {
    Object[] members = collection.toArray(new Object[collection.size()]);
    for (int i = 0; i < members.length; i++) {
      members[i] = walk(members[i], rounding);
    }
    boolean sorts = collection instanceof Set && !(collection instanceof SortedSet);
    return new Composite(null, sorts && members.length > 1 ? sortedAsJson(members) : members);
  }

  private static Object[] sortedAsJson(Object[] members) {
    return Arrays.stream(members)
        .map(member -> Map.entry(new Capture(member).toJson().toString(), member))
        .sorted(Comparator.comparing(Map.Entry::getKey))
        .map(Map.Entry::getValue)
        .toArray();
  }

  private Composite array(Object array, Rounding rounding) {
    if (array instanceof Object[] objects) {
      return collection(Arrays.asList(objects), rounding);
    }
    Object[] members = new Object[Array.getLength(array)];
    for (int i = 0; i < members.length; i++) {
      members[i] =
          array instanceof int[] numbers
              ? scalars.whole(numbers[i])
              : walk(Array.get(array, i), rounding);
    }
    return new Composite(null, members);
  }

  private Object tree(JsonNode tree, Rounding rounding) {
    Object captured =
        switch (tree.getNodeType()) {
          case OBJECT -> entries(tree.properties(), false, rounding);
          case ARRAY -> collection(tree.valueStream().toList(), rounding);
          case NUMBER -> scalars.of(tree.numberValue(), rounding);
          case STRING -> scalars.text(requireNonNull(tree.textValue()));
          case BOOLEAN -> tree.booleanValue();
          case NULL -> Capture.Null.NULL;
          case BINARY, POJO, MISSING -> null;
        };
    return captured != null ? captured : throughJson(tree, rounding);
  }

  private Object throughJson(@Nullable Object value, Rounding rounding) {
    return CaptureJson.parse(values.show(value, rounding).json());
  }
}
