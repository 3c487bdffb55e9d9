package dev.tactus.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.capture.Capture;
import dev.tactus.core.session.StateHead;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DatagramStatesTest {
  private final DatagramStates states = new DatagramStates(version(1));

  private static Version version(long number) {
    return new Version(number, 0, number, new Capture(number));
  }

  private void send(long number, boolean mustArrive) {
    states.onSent(
        version(number),
        new DatagramStates.Sent(null, new StateHead(number, 1, 1, 0, 0, mustArrive)));
  }

  @Test
  void theBaselineIsTheNewestVersionThatWasSentAndIsSureToArrive() {
    send(3, false);
    send(5, false);
    send(7, false);
    states.acknowledge(5);
    states.acknowledge(3);
    assertThat(states.baseline().number()).isEqualTo(5);

    states.acknowledge(6);
    assertThat(states.takeUnconfirmed().head().mustArrive()).isTrue();
    assertThat(states.takeUnconfirmed()).isNull();
    assertThat(states.baseline().number()).isEqualTo(5);

    send(9, true);
    assertThat(states.baseline().number()).isEqualTo(9);
    assertThat(states.repeatAfter(0)).isNull();
  }

  @Test
  void after128StatesAndRepeatsWithNoAcknowledgementItIsFull() {
    LongStream.range(2, 102).forEach(number -> send(number, false));
    for (int repeat = 0; repeat < 28; repeat++) {
      assertThat(states.isFull()).isFalse();
      assertThat(states.repeatAfter(1)).isNull();
      assertThat(states.repeatAfter(1)).isNotNull();
    }
    assertThat(states.isFull()).isTrue();
  }
}
