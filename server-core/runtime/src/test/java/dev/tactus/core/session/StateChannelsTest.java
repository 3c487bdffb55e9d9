package dev.tactus.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StateChannelsTest {
  private final byte[] frame = {0, 0, 7};
  private final StateChannels channels = new StateChannels();

  @Test
  void eachRoomKeepsItsChannelAndTheSharedFrameIsLeftAlone() {
    assertThat(address("a", true)).isSameAs(frame);
    assertThat(address("b", true)).containsExactly(0, 1, 7);
    assertThat(address("b", false)).containsExactly(0, 1, 7);
    assertThat(address("a", true)).containsExactly(0, 0, 7);
  }

  @Test
  void pastTheLastChannelTheLongestUnusedOneIsTaken() {
    for (int room = 0; room < 256; room++) {
      assertThat(address("" + room, true)).containsExactly(0, (byte) room, 7);
    }
    address("0", false);

    assertThat(address("new", true)).containsExactly(0, 1, 7);
    assertThat(address("1", false)).isNull();
    assertThat(address("1", true)).containsExactly(0, 2, 7);
  }

  @Test
  void progressGoesBeforeTheFrameAndItsChannel() {
    address("a", true);

    assertThat(channels.messageOf(frame, "b", new StateHead(1, 0, 0, 300, 1000, false)))
        .containsExactly(1, 0xAC, 2, 255, 0, 1, 7);
  }

  @Test
  void aDatagramNamesItsRoomsLastFrameAmongThoseOfAllRooms() {
    address("a", true);
    address("a", false);
    address("b", true);

    assertThat(datagram("a", 9, 5)).containsExactly(2, 2, 9, 0, 4, 1, 42);
    assertThat(datagram("b", 12, 9)).containsExactly(2, 3, 12, 3, 4, 1, 42);
  }

  @Test
  void anAcknowledgementCountsOnceAndOnlyForAStateSentSinceTheLastFrame() {
    address("a", true);
    datagram("a", 9, 5);

    assertThat(channels.acknowledge(1, 10)).isNull();
    assertThat(channels.acknowledge(2, 9)).isNull();
    assertThat(channels.acknowledge(1, 9)).isEqualTo("a");
    assertThat(channels.acknowledge(1, 9)).isNull();

    datagram("a", 10, 9);
    address("a", true);
    assertThat(channels.acknowledge(1, 10)).isNull();
    assertThat(channels.acknowledge(2, 10)).isNull();
  }

  private byte[] address(String room, boolean isWhole) {
    return send(frame, room, new StateHead(5, isWhole ? 0 : 4, 0, 0, 0, false));
  }

  private byte[] datagram(String room, long version, long baseline) {
    return send(new byte[] {42}, room, new StateHead(version, baseline, 5, 4, 1, false));
  }

  private byte[] send(byte[] state, String room, StateHead head) {
    byte[] message = channels.messageOf(state, room, head);
    if (message != null) {
      channels.onSent(head);
    }
    return message;
  }
}
