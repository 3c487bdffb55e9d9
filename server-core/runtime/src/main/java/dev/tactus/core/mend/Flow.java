package dev.tactus.core.mend;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Value;

/**
 * A value in a method, and where it comes from.
 *
 * @param root a shared field's {@link Member}, a parameter's position, or the name of a field of
 *     {@code this}
 * @param field the name of the last field through which it was read
 * @param isUnrepeatable whether it comes from a clock or from chance
 */
record Flow(int getSize, @Nullable Object root, Part part, String field, boolean isUnrepeatable)
    implements Value {
  enum Part {
    /** The root's value, or something inside it. */
    ITSELF,
    /** A collection, array or stream of the method's own, whose elements are the root's. */
    SHALLOW_COPY,
    ELEMENT_OF_COPY
  }

  static final Flow PLAIN = of(null);

  static Flow of(@Nullable Object root) {
    return new Flow(1, root, Part.ITSELF, "", false);
  }

  Flow sized(int size) {
    return size == getSize ? this : new Flow(size, root, part, field, isUnrepeatable);
  }

  Flow unrepeatableIf(boolean is) {
    return is ? new Flow(getSize, root, part, field, true) : this;
  }

  Flow as(Part other) {
    return new Flow(getSize, root, other, field, isUnrepeatable);
  }

  Flow readFrom(String name) {
    return new Flow(getSize, root, part, name, isUnrepeatable);
  }

  Flow element() {
    return part == Part.SHALLOW_COPY ? as(Part.ELEMENT_OF_COPY) : this;
  }

  boolean hasOriginOf(Flow other) {
    return Objects.equals(root, other.root) && part == other.part;
  }

  /** The analysis ends when no value changes, and the field's name must not keep it going. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Flow flow
        && getSize == flow.getSize
        && hasOriginOf(flow)
        && isUnrepeatable == flow.isUnrepeatable;
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(root);
  }
}
