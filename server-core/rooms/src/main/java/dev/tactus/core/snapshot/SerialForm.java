package dev.tactus.core.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One object in Java's own serial form, with the number of each object that it refers to in that
 * object's place. That form is specified, and it reaches state that the JDK has no getter for.
 */
final class SerialForm extends ObjectOutputStream {
  /** A HashMap's block of two ints and its entries, then the flag of its linked subclass. */
  private static final Pattern ACCESS_ORDER =
      Pattern.compile("w\\x08.{8}(?:p|t\\x00.\\d++|q.{4})*+x([\\x00\\x01])", Pattern.DOTALL);

  final List<Object> references = new ArrayList<>();

  private final ByteArrayOutputStream bytes;
  private final boolean sharesArray;
  private boolean hasBegun;
  private @Nullable Class<?> firstEnum;

  private SerialForm(ByteArrayOutputStream bytes, Object object) throws IOException {
    super(bytes);
    this.bytes = bytes;
    this.sharesArray = object.getClass().getName().equals("java.util.Arrays$ArrayList");
    enableReplaceObject(true);
  }

  static SerialForm of(Object object) throws IOException {
    SerialForm form = new SerialForm(new ByteArrayOutputStream(), object);
    form.writeObject(object);
    form.flush();
    return form;
  }

  @Override
  protected Object replaceObject(Object object) {
    if (!hasBegun || (object.getClass().isArray() && !sharesArray)) {
      hasBegun = true;
      return object;
    }
    references.add(object);
    return Integer.toString(references.size());
  }

  @Override
  protected void annotateClass(Class<?> type) {
    if (firstEnum == null && type.isEnum()) {
      firstEnum = type;
    }
  }

  /** One char for each byte. A snapshot holds equal strings once, and most forms repeat. */
  String text() {
    return bytes.toString(ISO_8859_1);
  }

  /** Of an {@code EnumMap}, the type of its keys. */
  @Nullable Class<?> firstEnum() {
    return firstEnum;
  }

  /** Of a {@code LinkedHashMap}, whether reading an entry moves it to the end. */
  boolean isAccessOrdered() {
    Matcher flag = ACCESS_ORDER.matcher(text());
    if (!flag.find()) {
      throw new SnapshotException("the order of this map can't be told");
    }
    return flag.group(1).charAt(0) == 1;
  }
}
