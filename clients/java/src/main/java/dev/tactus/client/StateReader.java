package dev.tactus.client;

import static dev.tactus.client.BitReader.require;
import static dev.tactus.client.BitReader.sum;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tactus.client.StateValue.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads the values and changes of one state frame. Its lists grow with what it has read, so a count
 * that a frame only claims costs no memory.
 */
final class StateReader {
  private static final int MAX_DEPTH = 512;
  private static final int MAX_VALUES = 4_194_304;
  private static final int MAX_TABLE_ENTRIES = 1024;
  private static final int MAX_ENTRY_LENGTH = 64;
  private static final int MAX_NUMBER_LENGTH = 1000;

  private static final int RAW_SCALE = 14;
  private static final int NO_SCALE = 15;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13
  };

  private static final int KEEP = 0;
  private static final int CHANGE = 1;
  private static final int MOVE = 2;

  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

  /** What a channel has been sent, and may be sent an index for. */
  record Tables(List<String> texts, List<List<String>> shapes) {
    Tables() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  private final BitReader input;
  private final Tables tables;
  private long lastKey;
  private int lastScale;
  private int valuesLeft = MAX_VALUES;

  StateReader(BitReader input, Tables tables) {
    this.input = input;
    this.tables = tables;
  }

  /** Reads a value that has {@code depth} lists and objects around it. */
  StateValue value(int depth) {
    count(1);
    Kind kind = KINDS.get(input.bits(3));
    require(
        depth < MAX_DEPTH || (kind != Kind.LIST && kind != Kind.OBJECT),
        "the state nests over 512 deep");
    return switch (kind) {
      case NULL -> StateValue.scalar(kind, NullNode.getInstance());
      case BOOLEAN -> StateValue.scalar(kind, BooleanNode.valueOf(input.flag()));
      case WHOLE -> StateValue.whole(input.signed());
      case REAL -> real(0, scale());
      case STRING -> StateValue.scalar(kind, TextNode.valueOf(text()));
      case LIST -> StateValue.list(values(input.number(), depth + 1));
      case OBJECT -> {
        List<String> keys = shape();
        yield StateValue.object(keys, values(keys.size(), depth + 1));
      }
      case OTHER_NUMBER -> StateValue.scalar(kind, otherNumber(text()));
    };
  }

  private List<StateValue> values(long count, int depth) {
    requireRoomFor(count);
    List<StateValue> values = new ArrayList<>();
    while (values.size() < count) {
      values.add(value(depth));
    }
    return values;
  }

  /** Reads a change, and returns what it makes of the old value. */
  StateValue change(StateValue old, int depth) {
    switch (old.kind()) {
      case WHOLE -> {
        long difference = input.signed();
        if (difference != 0) {
          count(1);
          return StateValue.whole(sum(old.json().longValue(), difference));
        }
      }
      case REAL -> {
        int scale = scale();
        if (scale != NO_SCALE) {
          count(1);
          return real(old.json().doubleValue(), scale);
        }
      }
      case LIST, OBJECT -> {
        if (input.flag()) {
          return mask(old, depth + 1);
        }
        if (input.flag()) {
          return edits(old, depth + 1);
        }
      }
      default -> {}
    }
    return value(depth);
  }

  private StateValue mask(StateValue old, int depth) {
    count(1);
    List<StateValue> members = new ArrayList<>(old.members().size());
    for (StateValue member : old.members()) {
      members.add(input.flag() ? change(member, depth) : keep(member));
    }
    return old.kind() == Kind.LIST
        ? StateValue.list(members)
        : StateValue.object(old.keys(), members);
  }

  private StateValue edits(StateValue old, int depth) {
    count(1);
    boolean isObject = old.kind() == Kind.OBJECT;
    int oldSize = old.members().size();
    long size = oldSize + input.signed();
    require(size >= 0, "edits announce fewer than no members");
    requireRoomFor(size);
    List<String> keys = new ArrayList<>();
    List<StateValue> members = new ArrayList<>();
    int cursor = 0;
    while (members.size() < size) {
      int edit = input.bits(2);
      switch (edit) {
        case KEEP, CHANGE -> {
          long taken = edit == KEEP ? input.number() : 1;
          require(taken > 0, "an edit keeps no members");
          require(cursor + taken <= oldSize, "an edit reaches outside the old members");
          require(members.size() + taken <= size, "edits make more members than they announced");
          for (long end = cursor + taken; cursor < end; cursor++) {
            StateValue member = old.members().get(cursor);
            members.add(edit == KEEP ? keep(member) : change(member, depth));
            if (isObject) {
              keys.add(old.keys().get(cursor));
            }
          }
        }
        case MOVE -> {
          long target = cursor + input.signed();
          require(target >= 0 && target < oldSize, "an edit reaches outside the old members");
          cursor = (int) target;
        }
        default -> {
          if (isObject) {
            keys.add(key());
          }
          members.add(value(depth));
        }
      }
    }
    return isObject ? StateValue.object(keys, members) : StateValue.list(members);
  }

  /** A kept member stays at its depth, but counts again each time that it is taken. */
  private StateValue keep(StateValue member) {
    count(member.count());
    return member;
  }

  private void count(int values) {
    requireRoomFor(values);
    valuesLeft -= values;
  }

  private void requireRoomFor(long values) {
    require(values <= valuesLeft, "the state has over 4,194,304 values");
  }

  private int scale() {
    if (input.flag()) {
      lastScale = input.bits(4);
    }
    return lastScale;
  }

  private StateValue real(double base, int scale) {
    require(scale != NO_SCALE, "a new real has the scale 15");
    if (scale == RAW_SCALE) {
      double raw = Double.longBitsToDouble(input.longBits(64));
      require(Double.isFinite(raw), "a real isn't finite");
      return StateValue.real(raw);
    }
    double power = POWERS_OF_TEN[scale];
    return StateValue.real((double) sum(Math.round(base * power), input.signed()) / power);
  }

  private static JsonNode otherNumber(String text) {
    require(
        text.length() <= MAX_NUMBER_LENGTH && JSON_NUMBER.matcher(text).matches(),
        "a number's text isn't a JSON number of up to 1,000 characters");
    return Data.json(text.getBytes(UTF_8)).asTree();
  }

  String text() {
    if (input.flag()) {
      return entryOf(tables.texts());
    }
    long length = input.number();
    return remember(input.utf8(length), length, tables.texts());
  }

  private String key() {
    if (!input.flag()) {
      return text();
    }
    lastKey = sum(lastKey, input.signed());
    return Long.toString(lastKey);
  }

  private List<String> shape() {
    if (input.flag()) {
      return entryOf(tables.shapes());
    }
    long length = input.number();
    requireRoomFor(length);
    List<String> keys = new ArrayList<>();
    while (keys.size() < length) {
      keys.add(key());
    }
    return remember(keys, length, tables.shapes());
  }

  private <T> T entryOf(List<T> table) {
    long index = input.number();
    require(index < table.size(), "an index isn't in its table");
    return table.get((int) index);
  }

  private static <T> T remember(T entry, long length, List<T> table) {
    if (length <= MAX_ENTRY_LENGTH && table.size() < MAX_TABLE_ENTRIES) {
      table.add(entry);
    }
    return entry;
  }
}
