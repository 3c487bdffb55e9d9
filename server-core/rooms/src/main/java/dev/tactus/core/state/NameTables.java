package dev.tactus.core.state;

import dev.tactus.core.capture.Keys;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The texts and shapes that a view's clients have been sent, by their indexes in the clients. */
final class NameTables {
  private static final int MOST_ENTRIES = 1024;
  private static final int LONGEST_TEXT = 64;
  private static final int MOST_KEYS = 64;

  private final Map<String, Integer> texts = new HashMap<>();
  private final Map<Keys, Integer> shapes = new HashMap<>();

  @Nullable Integer indexOf(String text) {
    return texts.get(text);
  }

  @Nullable Integer indexOf(Keys shape) {
    return shapes.get(shape);
  }

  void onSent(String text, int bytes) {
    if (bytes <= LONGEST_TEXT && texts.size() < MOST_ENTRIES) {
      texts.put(text, texts.size());
    }
  }

  void onSent(Keys shape) {
    if (shape.size() <= MOST_KEYS && shapes.size() < MOST_ENTRIES) {
      shapes.put(shape, shapes.size());
    }
  }

  boolean isFull() {
    return texts.size() == MOST_ENTRIES || shapes.size() == MOST_ENTRIES;
  }

  void addAll(NameTables others) {
    texts.putAll(others.texts);
    shapes.putAll(others.shapes);
  }

  void clear() {
    texts.clear();
    shapes.clear();
  }
}
