package dev.tactus.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StateChannelsTest {
  private final byte[] frame = {0, 0, 7};
  private final StateChannels channels = new StateChannels();

  @Test
  void eachRoomKeepsItsChannelAndTheSharedFrameIsLeftAlone() {
    assertThat(channels.address(frame, "a", true)).isSameAs(frame);
    assertThat(channels.address(frame, "b", true)).containsExactly(0, 1, 7);
    assertThat(channels.address(frame, "b", false)).containsExactly(0, 1, 7);
    assertThat(channels.address(frame, "a", true)).containsExactly(0, 0, 7);
  }

  @Test
  void pastTheLastChannelTheLongestUnusedOneIsTaken() {
    for (int room = 0; room < 256; room++) {
      assertThat(channels.address(frame, "" + room, true)).containsExactly(0, (byte) room, 7);
    }
    channels.address(frame, "0", false);

    assertThat(channels.address(frame, "new", true)).containsExactly(0, 1, 7);
    assertThat(channels.address(frame, "1", false)).isNull();
    assertThat(channels.address(frame, "1", true)).containsExactly(0, 2, 7);
  }
}
