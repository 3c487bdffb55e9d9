package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.KryoBufferOverflowException;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.Pool;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a graph: the number of its nodes, its root as a part, and then each node. Numbers
 * are varints.
 *
 * <pre>
 * node  = 2 * label + (1 if it has an origin), [new label], [origin], [count, part...]
 * label = name, depth, count, field...      Labels are numbered from 1; 0 is none.
 * part  = 0 for null | 1 + Kryo's id, literal | REPEATED, index of a string | NODES + id
 * </pre>
 */
final class GraphCodec {
  private static final int NULL = 0;
  private static final int REPEATED = Literals.IDS + 1;
  private static final int NODES = REPEATED + 1;

  /** A string that the game compares with {@code ==} is a short constant, which is interned. */
  private static final int LONGEST_INTERNED = 64;

  private static final int IDLE_KRYOS = 4;

  private final Pool<Kryo> kryos =
      new Pool<>(true, false, IDLE_KRYOS) {
        @Override
        protected Kryo create() {
          return Literals.newKryo();
        }
      };

  ByteString write(@Nullable Object root, List<Node> nodes) {
    Kryo kryo = kryos.obtain();
    try {
      return new Writer(kryo).write(root, nodes);
    } catch (KryoBufferOverflowException full) {
      throw Snapshots.tooLarge();
    } finally {
      kryos.free(kryo);
    }
  }

  /** Returns the root, and adds the nodes to {@code nodes}. It loads no class. */
  @Nullable Object read(ByteString bytes, List<Node> nodes) {
    Kryo kryo = kryos.obtain();
    try {
      return new Reader(kryo, new Input(bytes.toByteArray()), nodes).read();
    } catch (RuntimeException garbled) {
      throw SnapshotException.damaged();
    } finally {
      kryos.free(kryo);
    }
  }

  private static final class Writer {
    private final Kryo kryo;
    private final Output out = new Output(1024, Snapshots.MAX_BYTES);
    private final IdentityHashMap<Label, Integer> labels = new IdentityHashMap<>();
    private final Map<String, Integer> strings = new HashMap<>();

    Writer(Kryo kryo) {
      this.kryo = kryo;
    }

    ByteString write(@Nullable Object root, List<Node> nodes) {
      number(nodes.size());
      part(root);
      nodes.forEach(this::node);
      return ByteString.copyFrom(out.getBuffer(), 0, out.position());
    }

    private void node(Node node) {
      Label label = node.label;
      boolean isNew = label != null && labels.putIfAbsent(label, labels.size() + 1) == null;
      number(2 * labels.getOrDefault(label, 0) + (node.origin == null ? 0 : 1));
      if (label != null && isNew) {
        out.writeString(label.name());
        number(label.depth());
        number(label.fields().size());
        label.fields().forEach(out::writeString);
      }
      if (node.origin != null) {
        out.writeString(node.origin);
      }
      if (label != null) {
        number(node.parts.length);
        for (Object part : node.parts) {
          part(part);
        }
      }
    }

    private void part(@Nullable Object part) {
      if (part == null) {
        number(NULL);
      } else if (part instanceof Node node) {
        number(NODES + node.id);
      } else if (part instanceof String text && strings.putIfAbsent(text, strings.size()) != null) {
        number(REPEATED);
        number(requireNonNull(strings.get(text)));
      } else {
        Registration literal = kryo.getRegistration(part.getClass());
        number(1 + literal.getId());
        kryo.writeObject(out, part);
      }
    }

    private void number(int value) {
      out.writeVarInt(value, true);
    }
  }

  private static final class Reader {
    private final Kryo kryo;
    private final Input in;
    private final List<Node> nodes;
    private final List<Label> labels = new ArrayList<>();
    private final List<String> strings = new ArrayList<>();

    Reader(Kryo kryo, Input in, List<Node> nodes) {
      this.kryo = kryo;
      this.in = in;
      this.nodes = nodes;
    }

    @Nullable Object read() {
      int count = count();
      if (count > Snapshots.MAX_OBJECTS) {
        throw SnapshotException.damaged();
      }
      for (int id = 0; id < count; id++) {
        nodes.add(new Node(id));
      }
      Object root = part();
      nodes.forEach(this::node);
      if (!in.end()) {
        throw SnapshotException.damaged();
      }
      return root;
    }

    private void node(Node node) {
      int head = in.readVarInt(true);
      if (head / 2 == labels.size() + 1) {
        labels.add(label());
      }
      node.origin = head % 2 == 1 ? text() : null;
      if (head == 1) {
        return;
      }
      node.label = labels.get(head / 2 - 1);
      node.parts = new Object[count()];
      for (int i = 0; i < node.parts.length; i++) {
        node.parts[i] = part();
        if (node.parts[i] instanceof Node part && part.parent == null && part.id > node.id) {
          part.parent = node;
          part.slot = i;
        }
      }
    }

    private Label label() {
      String name = text();
      int depth = in.readVarInt(true);
      List<String> fields = new ArrayList<>();
      for (int left = count(); left > 0; left--) {
        fields.add(text());
      }
      return new Label(name, depth, fields);
    }

    private @Nullable Object part() {
      int tag = in.readVarInt(true);
      if (tag == NULL) {
        return null;
      } else if (tag >= NODES) {
        return nodes.get(tag - NODES);
      } else if (tag == REPEATED) {
        return strings.get(in.readVarInt(true));
      }
      Class<?> type = kryo.getRegistration(tag - 1).getType();
      Object literal = kryo.readObject(in, type);
      if (literal instanceof String text) {
        strings.add(text.length() > LONGEST_INTERNED ? text : text.intern());
        return strings.get(strings.size() - 1);
      }
      return literal;
    }

    private String text() {
      return requireNonNull(in.readString());
    }

    /** Each thing that is counted takes a byte at least, which bounds what damage can allocate. */
    private int count() {
      return in.validateArrayLength(in.readVarInt(true));
    }
  }
}
