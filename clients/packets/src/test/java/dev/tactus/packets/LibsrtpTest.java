package dev.tactus.packets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds our SRTP to libsrtp2, in both directions, through two rollovers, loss and reordering. */
class LibsrtpTest {
  private static final int COUNT = 2 * 65_536 + 100;
  private static final int SSRC = 0x7a5b3c1d;

  @TempDir private static Path folder;

  private final Random random = new Random(1);
  private final byte[] key = randomBytes(Srtp.MASTER_BYTES);

  /** Plain RTP packets as the protocol lays them out, with payloads of every allowed length. */
  private final List<byte[]> plain = new ArrayList<>();

  LibsrtpTest() {
    for (int index = 1; index <= COUNT; index++) {
      byte[] payload = randomBytes(index <= Packets.MAX_BYTES ? index : random.nextInt(40));
      plain.add(
          ByteBuffer.allocate(12 + payload.length)
              .putShort((short) 0x8060)
              .putShort((short) index)
              .putInt(0)
              .putInt(SSRC)
              .put(payload)
              .array());
    }
  }

  @BeforeAll
  static void compile() throws InterruptedException {
    boolean isBuilt;
    try {
      isBuilt =
          new ProcessBuilder("cc", "src/test/c/srtp-filter.c", "-lsrtp2", "-o", program())
                  .redirectError(Redirect.INHERIT)
                  .start()
                  .waitFor()
              == 0;
    } catch (IOException noCompiler) {
      isBuilt = false;
    }
    String missing = "This test needs cc and libsrtp2-dev.";
    assumeTrue(isBuilt || System.getenv("CI") != null, missing);
    assertThat(isBuilt).as(missing).isTrue();
  }

  @Test
  void itReadsWhatWeSend() throws Exception {
    SrtpSender sender = new SrtpSender(key, SSRC);
    List<byte[]> sent = new ArrayList<>();
    for (byte[] packet : plain) {
      byte[] payload = Arrays.copyOfRange(packet, 12, packet.length);
      byte[] datagram = new byte[payload.length + Srtp.OVERHEAD_BYTES];
      sender.protect(Srtp.PACKET, payload, payload.length, datagram);
      sent.add(datagram);
    }
    List<byte[]> read = filter("unprotect", sent);
    for (int i = 0; i < COUNT; i++) {
      assertThat(Arrays.equals(read.get(i), plain.get(i))).as("packet %d", i).isTrue();
    }
  }

  @Test
  void weReadWhatItSends() throws Exception {
    List<byte[]> sent = filter("protect", plain);
    List<Integer> order = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      order.add(i);
    }
    // No block begins at a rollover, so packets from both sides of each one change places.
    for (int start = 0; start < COUNT; start += 100) {
      Collections.shuffle(order.subList(start, Math.min(COUNT, start + 100)), random);
    }
    order.removeIf(lost -> random.nextInt(10) == 0);
    SrtpReceiver receiver = new SrtpReceiver(key);
    for (int i : order) {
      byte[] datagram = sent.get(i);
      int end = datagram.length - Srtp.TAG_BYTES;
      assertThat(receiver.unprotect(datagram, datagram.length).isAccepted()).as("%d", i).isTrue();
      assertThat(Arrays.equals(Arrays.copyOf(datagram, end), plain.get(i))).as("%d", i).isTrue();
    }
  }

  private List<byte[]> filter(String mode, List<byte[]> packets) throws Exception {
    Path input = folder.resolve(mode);
    try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(input)))) {
      for (byte[] packet : packets) {
        out.writeShort(packet.length);
        out.write(packet);
      }
    }
    Process filter =
        new ProcessBuilder(program(), mode, HexFormat.of().formatHex(key))
            .redirectInput(input.toFile())
            .start();
    ByteBuffer output = ByteBuffer.wrap(filter.getInputStream().readAllBytes());
    assertThat(filter.waitFor()).isZero();
    List<byte[]> results = new ArrayList<>();
    while (output.hasRemaining()) {
      byte[] result = new byte[output.getShort()];
      output.get(result);
      results.add(result);
    }
    return results;
  }

  private static String program() {
    return folder.resolve("srtp-filter").toString();
  }

  private byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
