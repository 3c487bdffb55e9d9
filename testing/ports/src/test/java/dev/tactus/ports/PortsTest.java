package dev.tactus.ports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class PortsTest {
  @Test
  void aReservedPortCanBeListenedOnButNotReservedAgain() throws IOException {
    int port = Ports.reserve();

    assertThatThrownBy(() -> Ports.reserve(port)).isInstanceOf(BindException.class);
    try (ServerSocket listener = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertThat(listener.getLocalPort()).isEqualTo(port);
    }
  }

  @Test
  void aPortWithAListenerIsRefused() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> Ports.reserve(listener.getLocalPort()))
          .isInstanceOf(BindException.class);
    }
  }
}
