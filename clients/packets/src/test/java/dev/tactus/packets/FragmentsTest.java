package dev.tactus.packets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FragmentsTest {
  private final Fragments fragments = new Fragments();

  @ParameterizedTest
  @ValueSource(ints = {1092, 2172, 2173, Fragments.MAX_MESSAGE_BYTES})
  void aMessageIsJoinedInAnyOrder(int length) {
    byte[] message = new byte[length];
    new Random(length).nextBytes(message);
    List<byte[]> parts = Fragments.split(message, (short) -1);
    assertThat(parts).allMatch(part -> part.length <= Packets.MAX_MESSAGE_BYTES);
    for (int i = parts.size() - 1; i > 0; i--) {
      assertThat(fragments.join(parts.get(i))).isNull();
      assertThat(fragments.join(parts.get(i))).as("a repeat").isNull();
    }
    assertThat(fragments.join(parts.get(0))).isEqualTo(message);
  }

  @Test
  void onlyFourUnfinishedMessagesAreKept() {
    List<byte[]> lastParts = new ArrayList<>();
    for (short name = 0; name < 5; name++) {
      List<byte[]> parts = Fragments.split(new byte[2000], name);
      fragments.join(parts.get(0));
      lastParts.add(parts.get(1));
    }
    assertThat(lastParts.subList(1, 5)).allMatch(part -> fragments.join(part) != null);
    assertThat(fragments.join(lastParts.get(0))).isNull();
  }

  @Test
  void anOldPartIsNotJoinedToAMessageThatHasItsNameAgain() {
    fragments.join(Fragments.split(new byte[2000], (short) 0).get(0));
    for (int name = 10_000; name < 65_536; name += 10_000) {
      Fragments.split(new byte[2000], (short) name).forEach(fragments::join);
    }
    assertThat(fragments.join(Fragments.split(new byte[2000], (short) 0).get(1))).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"07", "0700010001", "0700010101aa", "0700010000aa", "070001ff01aa"})
  void aMalformedFragmentIsIgnored(String fragment) {
    assertThat(fragments.join(HexFormat.of().parseHex(fragment))).isNull();
  }
}
