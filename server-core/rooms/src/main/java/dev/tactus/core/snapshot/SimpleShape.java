package dev.tactus.core.snapshot;

import org.jspecify.annotations.Nullable;

/** A shape that is given by functions. */
final class SimpleShape<T> extends Shape {
  interface Splitter<T> {
    @Nullable Object[] partsOf(T object) throws Throwable;
  }

  interface Maker {
    Object create(@Nullable Object[] parts) throws Throwable;
  }

  interface Assigner<T> {
    void assign(T object, @Nullable Object[] parts);
  }

  private final Class<T> own;
  private final Splitter<T> splitter;
  private final Maker maker;
  private final @Nullable Assigner<T> assigner;
  private final boolean isMutable;

  private SimpleShape(
      String name,
      Class<T> type,
      Splitter<T> splitter,
      Maker maker,
      @Nullable Assigner<T> assigner,
      boolean isMutable) {
    super(name, type);
    this.own = type;
    this.splitter = splitter;
    this.maker = maker;
    this.assigner = assigner;
    this.isMutable = isMutable;
  }

  /** An object that is made from its parts, and doesn't change. */
  static <T> Shape immutable(String name, Class<T> type, Splitter<T> splitter, Maker maker) {
    return new SimpleShape<>(name, type, splitter, maker, null, false);
  }

  /** An object that is made from its parts, and may change. */
  static <T> Shape mutable(String name, Class<T> type, Splitter<T> splitter, Maker maker) {
    return new SimpleShape<>(name, type, splitter, maker, null, true);
  }

  /** An object that is made empty, so that its parts can refer to it. */
  static <T> Shape holder(Class<T> type, Splitter<T> splitter, Maker maker, Assigner<T> assigner) {
    return new SimpleShape<>(type.getName(), type, splitter, maker, assigner, true);
  }

  @Override
  @Nullable Object[] partsOf(Object object) throws Throwable {
    return splitter.partsOf(own.cast(object));
  }

  @Override
  boolean needs(int part) {
    return assigner == null;
  }

  @Override
  Object create(@Nullable Object[] parts) throws Throwable {
    return own.cast(maker.create(parts));
  }

  @Override
  void assign(Object object, @Nullable Object[] parts) {
    if (assigner != null) {
      assigner.assign(own.cast(object), parts);
    }
  }

  @Override
  boolean isMutable() {
    return isMutable;
  }
}
