package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.ObjectCodec;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.tactus.core.value.Encoding.Audience;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A JSON generator that watches for the text and numbers that wouldn't arrive as they are. Each
 * thread reuses a few, since creating one costs more than writing a small value. Between uses they
 * hold no plugin's objects.
 */
final class ValueGenerator extends UTF8JsonGenerator {
  /** Parsers commonly stop at 1,000 levels, and an envelope adds some. */
  static final int MAX_DEPTH = 512;

  /** A double holds each whole number below this, and no other whole number rounds to one. */
  static final long SAFE_INTEGERS = 1L << 53;

  /** Writing a part on its own takes as much of the stack as this many plain levels. */
  static final int LEVELS_A_PART = 4;

  private static final int LONGEST_KEPT = 64 * 1024;
  private static final int MOST_KEPT = 3;
  private static final Encoding IDLE = new Encoding(Audience.SERVER, false);
  private static final ThreadLocal<Deque<ValueGenerator>> SPARES =
      ThreadLocal.withInitial(ArrayDeque::new);

  private static final JsonFactory GENERATORS =
      new JsonFactory(
          new JsonFactoryBuilder()
              .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
              .streamWriteConstraints(
                  StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())) {
        @Override
        protected JsonGenerator _createUTF8Generator(OutputStream bytes, IOContext context) {
          return new ValueGenerator(context, _generatorFeatures, (ByteArrayOutputStream) bytes);
        }
      };

  /** Writes one value. */
  interface Body {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private final ByteArrayOutputStream bytes;
  private Encoding encoding = IDLE;

  private ValueGenerator(IOContext context, int features, ByteArrayOutputStream bytes) {
    super(context, features, null, bytes, '"');
    this.bytes = bytes;
    setRootValueSeparator(null);
  }

  static byte[] write(ObjectCodec codec, Encoding encoding, Body body) throws IOException {
    return write(codec, encoding, 0, body);
  }

  /** The value is written inside {@code depth} arrays, so that the limit counts those levels. */
  private static byte[] write(ObjectCodec codec, Encoding encoding, int depth, Body body)
      throws IOException {
    Deque<ValueGenerator> spares = SPARES.get();
    ValueGenerator json =
        spares.isEmpty()
            ? (ValueGenerator) GENERATORS.createGenerator(new ByteArrayOutputStream())
            : spares.pop();
    json.encoding = encoding;
    encoding.root = encoding.root == null ? json : encoding.root;
    for (int level = 0; level < depth; level++) {
      json.writeStartArray();
    }
    body.writeTo(json.setCodec(codec));
    for (int level = 0; level < depth; level++) {
      json.writeEndArray();
    }
    json.flush();
    byte[] written = json.bytes.toByteArray();
    if (written.length <= LONGEST_KEPT && spares.size() < MOST_KEPT) {
      json.bytes.reset();
      json.encoding = IDLE;
      json.setCodec(null).assignCurrentValue(null);
      spares.push(json);
    }
    return depth == 0 ? written : Arrays.copyOfRange(written, depth, written.length - depth);
  }

  /** The JSON of a member or a key of the set or map that is about to be written. */
  String textOf(Body part) throws IOException {
    int depth = getOutputContext().getNestingDepth() + LEVELS_A_PART;
    return new String(write(getCodec(), encoding, depth, part), UTF_8);
  }

  Encoding encoding() {
    return encoding;
  }

  @Override
  public void writeStartObject(@Nullable Object source) throws IOException {
    super.writeStartObject(source);
    trace(source);
  }

  /** Tells whoever traces the value which object is at the current place. */
  void trace(@Nullable Object source) {
    if (encoding.onObject != null && source != null && equals(encoding.root)) {
      encoding.onObject.accept(getOutputContext().pathAsPointer(), source);
    }
  }

  @Override
  public void writeFieldName(String name) throws IOException {
    if (Unicode.isWhole(name)) {
      super.writeFieldName(name);
    } else if (encoding.audience == Audience.SERVER) {
      // Jackson would write this name, and then refuse to read it.
      throw JsonMappingException.from(this, "has a key with half of a surrogate pair");
    } else {
      super.writeFieldName(Unicode.repair(name));
      noteRepair();
      encoding.mayRepeatNames = true;
    }
  }

  @Override
  public void writeString(@Nullable String text) throws IOException {
    super.writeString(text == null || encoding.audience == Audience.SERVER ? text : whole(text));
  }

  @Override
  public void writeString(char[] text, int offset, int length) throws IOException {
    writeString(new String(text, offset, length));
  }

  @Override
  public void writeRawValue(String json) throws IOException {
    boolean escapes = encoding.audience == Audience.SERVER && !Unicode.isWhole(json);
    super.writeRawValue(escapes ? Unicode.escape(json) : whole(json));
  }

  private String whole(String text) {
    if (Unicode.isWhole(text)) {
      return text;
    }
    noteRepair();
    return Unicode.repair(text);
  }

  private void noteRepair() {
    encoding.note("has half of a character, which is sent as U+FFFD");
  }

  @Override
  public void writeNumber(double number) throws IOException {
    noteUnlessFinite(number);
    super.writeNumber(encoding.rounding.apply(number));
  }

  @Override
  public void writeNumber(float number) throws IOException {
    if (encoding.rounding.isNone()) {
      noteUnlessFinite(number);
      super.writeNumber(number);
    } else {
      writeNumber((double) number);
    }
  }

  private void noteUnlessFinite(double number) {
    if (!Double.isFinite(number)) {
      encoding.note("is NaN or infinite, which JSON has no number for, and is sent as text");
    }
  }

  @Override
  public void writeNumber(long number) throws IOException {
    noteIfUnsafe(number > SAFE_INTEGERS || number < -SAFE_INTEGERS);
    super.writeNumber(number);
  }

  @Override
  public void writeNumber(@Nullable BigInteger number) throws IOException {
    noteIfUnsafe(number != null && number.abs().compareTo(BigInteger.valueOf(SAFE_INTEGERS)) > 0);
    super.writeNumber(number);
  }

  private void noteIfUnsafe(boolean isUnsafe) {
    if (isUnsafe && encoding.audience != Audience.SERVER) {
      encoding.note("is beyond 2^53: it is sent exactly, but JSON.parse and Godot round it");
    }
  }

  @Override
  public void writeBinary(Base64Variant variant, byte[] data, int offset, int length)
      throws IOException {
    super.writeBinary(variant, data, offset, length);
    if (equals(encoding.root)) {
      encoding.bytesAt.add(getOutputContext().pathAsPointer());
    }
  }
}
