package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The Java client and, where there is a Node, the JavaScript one. They connect through a relay,
 * which shows that their state is binary.
 */
final class StateWatchers implements AutoCloseable {
  final Relay relay;
  final List<StateWatcher> all = new ArrayList<>();

  StateWatchers(int webPort) throws IOException {
    relay = new Relay(webPort);
    String url = "ws://127.0.0.1:" + relay.port() + "/ws";
    all.add(new StateWatcher.InJava(url));
    if (StateWatcher.InJavaScript.isAvailable()) {
      all.add(new StateWatcher.InJavaScript(url));
    }
  }

  void join(String room) {
    all.forEach(watcher -> watcher.join(room, false));
  }

  void spectate(String room) {
    all.forEach(watcher -> watcher.join(room, true));
  }

  /** Waits until each has this JSON at this pointer in the room's state. */
  void await(String room, String pointer, Object json) {
    all.forEach(watcher -> await(watcher, room, pointer, json));
  }

  void await(StateWatcher watcher, String room, String pointer, Object json) {
    eventually(
        () ->
            assertThat(watcher.stateOf(room).at(pointer))
                .as(watcher.getClass().getSimpleName())
                .hasToString(json.toString()));
    // A resume would mend what a bad frame has broken.
    assertThat(watcher.errors).isEmpty();
    assertThat(relay.hasCarriedJsonState()).as("state as JSON").isFalse();
  }

  @Override
  public void close() throws IOException {
    all.forEach(StateWatcher::close);
    relay.close();
  }
}
