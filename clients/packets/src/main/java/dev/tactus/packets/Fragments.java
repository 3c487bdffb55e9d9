package dev.tactus.packets;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a message that is too long for a packet into fragments, and joins those that arrive. */
public final class Fragments {
  private static final byte TYPE = 7;
  private static final int HEAD_BYTES = 5;
  private static final int PART_BYTES = Packets.MAX_MESSAGE_BYTES - HEAD_BYTES;
  private static final int MAX_COUNT = 16;
  private static final int KEPT_MESSAGES = 4;

  public static final int MAX_MESSAGE_BYTES = MAX_COUNT * PART_BYTES;

  private static final class Unfinished {
    final short name;
    final byte[][] fragments;
    int arrived;

    Unfinished(short name, int count) {
      this.name = name;
      this.fragments = new byte[count][];
    }
  }

  private final Deque<Unfinished> unfinished = new ArrayDeque<>();

  public static boolean isFragment(byte[] message) {
    return message[0] == TYPE;
  }

  static List<byte[]> split(byte[] message, short name) {
    if (message.length > MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException(message.length + " bytes are too many for datagrams");
    }
    int count = (message.length + PART_BYTES - 1) / PART_BYTES;
    List<byte[]> fragments = new ArrayList<>(count);
    for (int index = 0; index < count; index++) {
      int length = Math.min(PART_BYTES, message.length - index * PART_BYTES);
      fragments.add(
          ByteBuffer.allocate(HEAD_BYTES + length)
              .put(TYPE)
              .putShort(name)
              .put((byte) index)
              .put((byte) count)
              .put(message, index * PART_BYTES, length)
              .array());
    }
    return fragments;
  }

  /** Returns the message that this fragment completes, or null. A malformed one is ignored. */
  public byte @Nullable [] join(byte[] fragment) {
    if (fragment.length <= HEAD_BYTES) {
      return null;
    }
    int index = fragment[3];
    int count = fragment[4];
    if (index < 0 || index >= count || count > MAX_COUNT) {
      return null;
    }
    Unfinished message = find(ByteBuffer.wrap(fragment).getShort(1), count);
    if (message.fragments.length != count || message.fragments[index] != null) {
      return null;
    }
    message.fragments[index] = fragment;
    if (++message.arrived < count) {
      return null;
    }
    unfinished.remove(message);
    ByteBuffer whole =
        ByteBuffer.allocate(
            Arrays.stream(message.fragments).mapToInt(part -> part.length - HEAD_BYTES).sum());
    for (byte[] part : message.fragments) {
      whole.put(part, HEAD_BYTES, part.length - HEAD_BYTES);
    }
    return whole.array();
  }

  private Unfinished find(short name, int count) {
    // Old parts must be gone before their name comes round again.
    unfinished.removeIf(message -> Math.abs((short) (name - message.name)) > Short.MAX_VALUE / 2);
    for (Unfinished message : unfinished) {
      if (message.name == name) {
        return message;
      }
    }
    if (unfinished.size() == KEPT_MESSAGES) {
      unfinished.removeFirst();
    }
    Unfinished message = new Unfinished(name, count);
    unfinished.addLast(message);
    return message;
  }
}
