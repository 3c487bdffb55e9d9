package dev.tactus.bench.lossy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A Linux network interface whose IP packets this process reads and writes, without blocking. */
final class TunDevice implements Closeable {
  private static final int O_RDWR = 2;
  private static final int O_NONBLOCK = 0x800;
  private static final int EAGAIN = 11;
  private static final long TUNSETIFF = 0x400454ca;
  private static final short IFF_TUN = 1;
  private static final short IFF_NO_PI = 0x1000;
  private static final int IFREQ_BYTES = 40;
  private static final int IFNAMSIZ = 16;
  private static final int MTU = 1500;

  private static final class Libc {
    static {
      Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    static native int open(String path, int flags);

    static native int ioctl(int descriptor, long request, byte[] argument);

    static native long read(int descriptor, ByteBuffer buffer, long length);

    static native long write(int descriptor, byte[] bytes, long length);

    static native int close(int descriptor);
  }

  private final ByteBuffer buffer = ByteBuffer.allocateDirect(MTU);
  private final int descriptor;

  /** Makes the interface, which lasts until the close. */
  TunDevice(String name) throws IOException {
    descriptor = Libc.open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    ByteBuffer request = ByteBuffer.allocate(IFREQ_BYTES).order(ByteOrder.nativeOrder());
    request.put(name.getBytes(US_ASCII)).putShort(IFNAMSIZ, (short) (IFF_TUN | IFF_NO_PI));
    if (descriptor < 0 || Libc.ioctl(descriptor, TUNSETIFF, request.array()) < 0) {
      throw failure("make");
    }
  }

  /** The next packet that the kernel has sent, or null if none is waiting. */
  byte @Nullable [] read() throws IOException {
    long length = Libc.read(descriptor, buffer, MTU);
    if (length < 0) {
      if (Native.getLastError() != EAGAIN) {
        throw failure("read");
      }
      return null;
    }
    byte[] packet = new byte[(int) length];
    buffer.get(0, packet);
    return packet;
  }

  /** The kernel takes the packet all the way to its socket within this call. */
  void write(byte[] packet) throws IOException {
    if (Libc.write(descriptor, packet, packet.length) < 0) {
      throw failure("write to");
    }
  }

  private static IOException failure(String verb) {
    return new IOException("can't " + verb + " a TUN device: errno " + Native.getLastError());
  }

  @Override
  public void close() {
    Libc.close(descriptor);
  }
}
