package dev.tactus.core.net;

import static dev.tactus.core.net.SmallLimits.BUFFERED_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The limit is 1,024 KiB here. */
class ConnectionMemoryTest {
  private final ConnectionMemory memory = new ConnectionMemory(SmallLimits.LIMITS);
  private final List<String> shed = new ArrayList<>();

  private ConnectionMemory.Account hold(String name, int kibibytes) {
    ConnectionMemory.Account account =
        memory.open(() -> name.startsWith("player"), () -> shed.add(name));
    account.set(kibibytes << 10);
    return account;
  }

  @Test
  void strangersAreShedBeforeALargerPlayer() {
    hold("player", 700);
    hold("stranger 1", 100);
    hold("stranger 2", 200);
    assertThat(shed).isEmpty();

    hold("stranger 3", 100);
    assertThat(shed).containsExactly("stranger 2");
    assertThat(memory.total()).isEqualTo(900 << 10);
  }

  @Test
  void playersWhoFillItAreShedLargestFirstAndKeepNobodyFromLoggingIn() {
    hold("player 1", 320);
    hold("player 2", 700);
    hold("stranger", 20);

    assertThat(shed).containsExactly("player 2");
  }

  @Test
  void aCrowdOfSmallStrangersShedsNoPlayer() {
    hold("player", 800);
    for (int i = 0; i < 1000; i++) {
      hold("stranger", 4);
    }

    assertThat(shed).containsOnly("stranger");
    assertThat(memory.total()).isLessThanOrEqualTo(BUFFERED_BYTES);
  }

  @Test
  void whatIsFreedOrClosedNoLongerCounts() {
    hold("player 1", 1000).set(100);
    ConnectionMemory.Account closed = hold("player 2", 1000);
    closed.close();
    closed.set(500 << 10);

    assertThat(memory.total()).isZero();
    assertThat(shed).isEmpty();
  }
}
