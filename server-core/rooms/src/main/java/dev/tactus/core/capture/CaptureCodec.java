package dev.tactus.core.capture;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Captures in a snapshot. A list, an object or a set of keys that has been written before is
 * written as its index, since the views of neighbouring ticks and players are mostly the same.
 */
public final class CaptureCodec {
  // Each value begins with one of these. Records hold them, so they must never change.
  private static final byte NULL = 0;
  private static final byte BOOLEAN = 1;
  private static final byte WHOLE = 2;
  private static final byte REAL = 3;
  private static final byte TEXT = 4;
  private static final byte LITERAL = 5;
  private static final byte LIST = 6;
  private static final byte OBJECT = 7;
  private static final byte REPEAT = 8;

  private CaptureCodec() {}

  public static ByteString write(List<Capture> captures) {
    ByteString.Output bytes = ByteString.newOutput();
    Encoder encoder =
        new Encoder(CodedOutputStream.newInstance(bytes), new HashMap<>(), new HashMap<>());
    try {
      for (Capture capture : captures) {
        encoder.value(capture.root());
      }
      encoder.out().flush();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteString();
  }

  /** Throws an unchecked exception if the bytes are damaged. */
  public static List<Capture> read(ByteString bytes) {
    Decoder decoder = new Decoder(bytes.newCodedInput(), new ArrayList<>(), new ArrayList<>());
    List<Capture> captures = new ArrayList<>();
    try {
      while (!decoder.in().isAtEnd()) {
        captures.add(new Capture(decoder.value(0)));
      }
    } catch (IOException damaged) {
      throw new UncheckedIOException("the snapshot's past views are damaged", damaged);
    }
    return captures;
  }

  private record Encoder(
      CodedOutputStream out, Map<Composite, Integer> written, Map<Keys, Integer> shapes) {
    void value(Object value) throws IOException {
      if (value instanceof Composite composite) {
        composite(composite);
      } else if (value instanceof Long number) {
        out.writeRawByte(WHOLE);
        out.writeSInt64NoTag(number);
      } else if (value instanceof Double number) {
        out.writeRawByte(REAL);
        out.writeDoubleNoTag(number);
      } else if (value instanceof String text) {
        out.writeRawByte(TEXT);
        out.writeStringNoTag(text);
      } else if (value instanceof Capture.Literal number) {
        out.writeRawByte(LITERAL);
        out.writeStringNoTag(number.json());
      } else if (value instanceof Boolean flag) {
        out.writeRawByte(BOOLEAN);
        out.writeBoolNoTag(flag);
      } else {
        out.writeRawByte(NULL);
      }
    }

    private void composite(Composite composite) throws IOException {
      Integer index = written.get(composite);
      Keys keys = composite.keys();
      if (index != null) {
        out.writeRawByte(REPEAT);
        out.writeUInt32NoTag(index);
        return;
      }
      out.writeRawByte(keys == null ? LIST : OBJECT);
      if (keys == null) {
        out.writeUInt32NoTag(composite.size());
      } else {
        shape(keys);
      }
      for (int i = 0; i < composite.size(); i++) {
        value(composite.member(i));
      }
      written.put(composite, written.size());
    }

    /** The index after the last announces new keys. */
    private void shape(Keys keys) throws IOException {
      Integer index = shapes.putIfAbsent(keys, shapes.size());
      out.writeUInt32NoTag(index != null ? index : shapes.size() - 1);
      if (index == null) {
        out.writeUInt32NoTag(keys.size());
        for (int i = 0; i < keys.size(); i++) {
          out.writeStringNoTag(keys.name(i));
        }
      }
    }
  }

  private record Decoder(CodedInputStream in, List<Composite> read, List<Keys> shapes) {
    Object value(int depth) throws IOException {
      return switch (in.readRawByte()) {
        case NULL -> Capture.Null.NULL;
        case BOOLEAN -> in.readBool();
        case WHOLE -> in.readSInt64();
        case REAL -> in.readDouble();
        case TEXT -> in.readString();
        case LITERAL -> new Capture.Literal(in.readString());
        case LIST -> composite(null, in.readUInt32(), depth);
        case OBJECT -> {
          Keys keys = shape();
          yield composite(keys, keys.size(), depth);
        }
        case REPEAT -> read.get(in.readUInt32());
        default -> throw new IOException("a value is of an unknown kind");
      };
    }

    private Composite composite(@Nullable Keys keys, int size, int depth) throws IOException {
      if (depth >= Capture.MAX_DEPTH) {
        throw new IOException("a view nests too deeply");
      }
      // The list grows as its members are read, since a damaged size may be huge.
      List<Object> members = new ArrayList<>();
      while (members.size() < size) {
        members.add(value(depth + 1));
      }
      Composite composite = new Composite(keys, members.toArray());
      read.add(composite);
      return composite;
    }

    private Keys shape() throws IOException {
      int index = in.readUInt32();
      if (index == shapes.size()) {
        List<String> names = new ArrayList<>();
        for (int left = in.readUInt32(); left > 0; left--) {
          names.add(in.readString());
        }
        shapes.add(Keys.of(names.toArray(String[]::new)));
      }
      return shapes.get(index);
    }
  }
}
