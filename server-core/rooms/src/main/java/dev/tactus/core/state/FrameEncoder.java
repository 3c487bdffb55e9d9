package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.capture.Alignment;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Composite;
import dev.tactus.core.capture.Keys;

/** Writes one frame of binary state, as the protocol's page specifies it. */
final class FrameEncoder {
  private enum Kind {
    NULL,
    BOOLEAN,
    WHOLE,
    REAL,
    TEXT,
    LIST,
    OBJECT,
    LITERAL
  }

  private enum Edit {
    KEEP,
    CHANGE,
    MOVE,
    ADD
  }

  // These two stand in the place of a scale.
  private static final int IEEE_754 = Decimals.MAX_SCALE + 1;
  private static final int NO_REAL = Decimals.MAX_SCALE + 2;

  /** A mask costs a bit for each member, so a few changes among more members go as edits. */
  private static final int LONGEST_MASK = 32;

  private final BitWriter out = new BitWriter(128);
  private final NameTables tables;
  private long lastKey;
  private int lastScale;

  private FrameEncoder(NameTables tables) {
    this.tables = tables;
  }

  private FrameEncoder(NameTables tables, Version version, boolean isWhole) {
    this(tables);
    out.bits(0, 16); // This is the frame's mark, and the channel that each connection fills in.
    out.bits(version.serial() & 0xFF, 8);
    out.flag(isWhole);
  }

  static byte[] whole(String room, Version version) {
    FrameEncoder frame = new FrameEncoder(new NameTables(), version, true);
    frame.text(room);
    frame.out.number(version.tick());
    frame.value(version.state().root());
    return frame.out.finish();
  }

  /** Adds what the frame teaches its clients to {@code tables}, after it {@code empties} them. */
  static byte[] delta(Version baseline, Version version, NameTables tables, boolean empties) {
    FrameEncoder frame = new FrameEncoder(tables, version, false);
    frame.out.bits(baseline.serial() & 0xFF, 8);
    if (frame.out.flag(empties)) {
      tables.clear();
    }
    return frame.finishDelta(baseline, version);
  }

  /**
   * The bits of a state on datagrams. It uses no earlier names, since their packets may be lost.
   */
  static byte[] forDatagram(Version baseline, Version version) {
    return new FrameEncoder(new NameTables()).finishDelta(baseline, version);
  }

  private byte[] finishDelta(Version baseline, Version version) {
    out.signed(version.tick() - baseline.tick());
    change(baseline.state().root(), version.state().root());
    return out.finish();
  }

  private void change(Object before, Object after) {
    if (before instanceof Long old) {
      long difference = after instanceof Long now && isSafe(now - old) ? now - old : 0;
      out.signed(difference);
      if (difference == 0) {
        value(after);
      }
    } else if (before instanceof Composite old) {
      changeMembers(old, after);
    } else if (!(before instanceof Double old)) {
      value(after);
    } else if (after instanceof Double now) {
      real(old, now);
    } else {
      scale(NO_REAL);
      value(after);
    }
  }

  private void changeMembers(Composite before, Object after) {
    if (after instanceof Composite now && now.isList() == before.isList()) {
      Keys keys = now.keys();
      if (keys != null && keys.size() <= LONGEST_MASK && keys.equals(before.keys())) {
        mask(before, now);
        return;
      }
      int[] sources = Alignment.of(before, now);
      if (now.size() == before.size() && now.size() <= LONGEST_MASK && isInPlace(sources)) {
        mask(before, now);
        return;
      } else if (keepsAny(sources)) {
        edits(before, now, sources);
        return;
      }
    }
    out.bits(0b00, 2);
    value(after);
  }

  private static boolean isInPlace(int[] sources) {
    int at = 0;
    while (at < sources.length && sources[at] == at) {
      at++;
    }
    return at == sources.length;
  }

  private static boolean keepsAny(int[] sources) {
    for (int source : sources) {
      if (source >= 0) {
        return true;
      }
    }
    return false;
  }

  private void mask(Composite before, Composite after) {
    out.bits(0b1, 1);
    if (after.hasNumbersLike(before)) {
      maskNumbers(before, after);
      return;
    }
    for (int i = 0; i < after.size(); i++) {
      if (out.flag(!before.member(i).equals(after.member(i)))) {
        change(before.member(i), after.member(i));
      }
    }
  }

  /** Writes the same as any other mask, without a box for each number. */
  private void maskNumbers(Composite before, Composite after) {
    for (int i = 0; i < after.size(); i++) {
      long old = before.number(i);
      long now = after.number(i);
      if (!out.flag(now != old)) {
        continue;
      }
      if (after.isReal(i)) {
        real(Double.longBitsToDouble(old), Double.longBitsToDouble(now));
      } else if (isSafe(now - old)) {
        out.signed(now - old);
      } else {
        change(old, now);
      }
    }
  }

  private void edits(Composite before, Composite after, int[] sources) {
    out.bits(0b01, 2);
    out.signed(after.size() - before.size());
    Keys keys = after.keys();
    int cursor = 0;
    int kept = 0;
    for (int i = 0; i < sources.length; i++) {
      int source = sources[i];
      boolean isSame = source >= 0 && before.member(source).equals(after.member(i));
      if (!isSame || source != cursor) {
        keep(kept);
        kept = 0;
      }
      if (source < 0) {
        edit(Edit.ADD);
        if (keys != null) {
          key(keys, i);
        }
        value(after.member(i));
        continue;
      }
      if (source != cursor) {
        edit(Edit.MOVE);
        out.signed(source - cursor);
      }
      cursor = source + 1;
      if (isSame) {
        kept++;
      } else {
        edit(Edit.CHANGE);
        change(before.member(source), after.member(i));
      }
    }
    keep(kept);
  }

  private void keep(int count) {
    if (count > 0) {
      edit(Edit.KEEP);
      out.number(count);
    }
  }

  private void value(Object value) {
    if (value instanceof Long number) {
      kind(Kind.WHOLE);
      out.signed(number);
    } else if (value instanceof Composite composite) {
      members(composite);
    } else if (value instanceof String text) {
      kind(Kind.TEXT);
      text(text);
    } else if (value instanceof Double number) {
      kind(Kind.REAL);
      real(0, number);
    } else if (value instanceof Boolean flag) {
      kind(Kind.BOOLEAN);
      out.flag(flag);
    } else if (value instanceof Capture.Literal number) {
      kind(Kind.LITERAL);
      text(number.json());
    } else {
      kind(Kind.NULL);
    }
  }

  private void members(Composite composite) {
    Keys keys = composite.keys();
    if (keys == null) {
      kind(Kind.LIST);
      out.number(composite.size());
    } else {
      kind(Kind.OBJECT);
      shape(keys);
    }
    for (int i = 0; i < composite.size(); i++) {
      value(composite.member(i));
    }
  }

  private void shape(Keys keys) {
    Integer index = tables.indexOf(keys);
    out.flag(index != null);
    out.number(index != null ? index : keys.size());
    if (index == null) {
      for (int i = 0; i < keys.size(); i++) {
        key(keys, i);
      }
      tables.onSent(keys);
    }
  }

  private void key(Keys keys, int index) {
    if (out.flag(keys.areNumbers() && isSafe(keys.number(index) - lastKey))) {
      out.signed(keys.number(index) - lastKey);
      lastKey = keys.number(index);
    } else {
      text(keys.name(index));
    }
  }

  private void text(String text) {
    Integer index = tables.indexOf(text);
    out.flag(index != null);
    if (index != null) {
      out.number(index);
      return;
    }
    byte[] utf8 = text.getBytes(UTF_8);
    out.number(utf8.length);
    for (byte next : utf8) {
      out.bits(Byte.toUnsignedInt(next), 8);
    }
    tables.onSent(text, utf8.length);
  }

  private void real(double base, double number) {
    int scale = Decimals.scaleOf(base, number);
    // One spare decimal place costs less than a change of scale.
    if (lastScale == scale + 1
        && lastScale <= Decimals.MAX_SCALE
        && Decimals.fits(base, lastScale)
        && Decimals.fits(number, lastScale)) {
      scale = lastScale;
    }
    scale(scale);
    if (scale == IEEE_754) {
      long bits = Double.doubleToLongBits(number);
      out.bits(bits >>> 32, 32);
      out.bits(bits & 0xFFFF_FFFFL, 32);
    } else {
      out.signed(Decimals.units(number, scale) - Decimals.units(base, scale));
    }
  }

  private void scale(int scale) {
    if (out.flag(scale != lastScale)) {
      out.bits(scale, 4);
      lastScale = scale;
    }
  }

  @SuppressWarnings("EnumOrdinal") // The constants are in the order of their codes.
  private void kind(Kind kind) {
    out.bits(kind.ordinal(), 3);
  }

  @SuppressWarnings("EnumOrdinal") // The constants are in the order of their codes.
  private void edit(Edit edit) {
    out.bits(edit.ordinal(), 2);
  }

  private static boolean isSafe(long difference) {
    return Math.abs(difference) <= Capture.MAX_WHOLE;
  }
}
