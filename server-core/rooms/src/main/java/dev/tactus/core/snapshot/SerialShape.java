package dev.tactus.core.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A class of the JDK's with no shape of its own, such as a wrapper, a comparator or a {@code
 * Random}. The parts are its {@link SerialForm}, and then the objects that it refers to.
 */
final class SerialShape extends Shape {
  private static final Pattern WRAPPERS =
      Pattern.compile(
          "java\\.util\\.(Collections\\$(Unmodifiable|Synchronized).*|Arrays\\$ArrayList)");

  /** The stream puts these in place of some objects before it shows them to {@link SerialForm}. */
  private static final Pattern STAND_INS =
      Pattern.compile(
          "java\\.util\\.(CollSer|EnumSet\\$SerializationProxy)|java\\.time\\.Ser"
              + "|com\\.google\\.protobuf\\..*\\$SerializedForm|com\\.fasterxml\\..*\\.NodeSerialization");

  private static final int DEEPEST = 20;
  private static final int LONGEST_REPEAT = 1 << 20;

  /** Whether it shows the elements of one collection or array, which is its second part. */
  final boolean isWrapper;

  private final Shapes shapes;

  SerialShape(String name, Class<?> type, Shapes shapes) {
    super(name, type);
    this.shapes = shapes;
    this.isWrapper = WRAPPERS.matcher(name).matches();
  }

  @Override
  @Nullable Object[] partsOf(Object object) throws Throwable {
    SerialForm form = SerialForm.of(object);
    @Nullable Object[] parts = new Object[1 + form.references.size()];
    parts[0] = form.text();
    for (int i = 1; i < parts.length; i++) {
      Object part = form.references.get(i - 1);
      parts[i] =
          STAND_INS.matcher(part.getClass().getName()).matches()
              ? SerialSupport.readResolve(part.getClass()).invoke(part)
              : part;
    }
    return parts;
  }

  @Override
  Object create(@Nullable Object[] parts) throws IOException, ClassNotFoundException {
    try (Reader reader =
        new Reader(((String) requireNonNull(parts[0])).getBytes(ISO_8859_1), parts)) {
      return type.cast(reader.readObject());
    }
  }

  private final class Reader extends ObjectInputStream {
    private final @Nullable Object[] parts;

    Reader(byte[] form, @Nullable Object[] parts) throws IOException {
      super(new ByteArrayInputStream(form));
      this.parts = parts;
      enableResolveObject(true);
      setObjectInputFilter(
          next ->
              next.depth() > DEEPEST || next.arrayLength() > Math.max(form.length, LONGEST_REPEAT)
                  ? ObjectInputFilter.Status.REJECTED
                  : ObjectInputFilter.Status.ALLOWED);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass described) {
      return shapes.load(described.getName());
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) {
      throw SnapshotException.damaged();
    }

    @Override
    protected @Nullable Object resolveObject(Object object) {
      return object instanceof String number ? parts[Integer.parseInt(number)] : object;
    }
  }
}
