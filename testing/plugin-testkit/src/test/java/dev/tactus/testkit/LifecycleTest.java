package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.service.Call;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.service.ServiceType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends NodeFixture {
  record Seat(int number) {}

  @Test
  void aLaunchTakesAnArgumentAndMessagesAtOnce() {
    start(
        main -> note(main.launch("agent", Map.of("number", 4)).call("seat", null, Integer.class)),
        ServiceType.onDemand(
            "agent",
            Seat.class,
            (agent, seat) ->
                serviceOf(
                    agent,
                    self -> self.on("seat", Void.class, call -> call.reply(seat.number())))));
    assertThat(seen).containsExactly(4);
    assertThat(logged("LAUNCH game/")).containsExactly("LAUNCH game/main", "LAUNCH game/agent");
  }

  @Test
  void aFailedLaunchFailsWhatWasQueuedAndKeepsNothing() {
    start(
        main -> note(main.launch("broken").call("any", null, Void.class)),
        onDemand(
            "broken",
            broken -> {
              broken.publicRoute(7, 1, Void.class, Request::reply);
              broken.timers().after(ms(1), () -> seen.add("timer"));
              broken.onTick(seen::add);
              bug();
            }));
    node.advance(ms(500));
    assertThat(seen).containsExactly("503 launch_failed");
    assertThat(logged("FAILED launch game/broken")).singleElement().asString().contains("a bug");
    assertThat(node.connect().request(7, 1, null).code()).isEqualTo(404);
    assertThat(node.metric("services")).isEqualTo(CORE_SERVICES + 1);
  }

  @Test
  void launchingAnUnknownTypeNamesTheNearest() {
    start(
        main -> note(main.launch("agnet").call("any", null, Void.class)),
        onDemand("agent", agent -> {}));
    assertThat(seen).containsExactly("503 launch_failed");
    assertThat(logged("FAILED launch game/agnet")).singleElement().asString().contains("agent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lobby", "7/1", "POST /hook"})
  void aConflictNamesBothOwners(String what) {
    Consumer<ServiceContext> claim =
        switch (what) {
          case "lobby" -> service -> service.register("lobby");
          case "7/1" -> service -> service.publicRoute(7, 1, Void.class, Request::reply);
          default -> service -> service.httpRoute("post", "/hook", Call::reply);
        };
    builder.plugin("rival", (ServiceProvider) plugin -> List.of(atBoot("first", claim)));
    assertThatThrownBy(() -> start(claim))
        .hasMessageContainingAll(what, "rival/first", "game/main");
  }

  @Test
  void anExitFailsDeferredAndQueuedCallsAndThenTellsWatchers() {
    start(
        main -> {
          ServiceRef agent = main.launch("agent");
          main.watch(
              agent,
              () -> {
                seen.add("ended, and a send is " + agent.send("hold"));
                main.watch(main.service(agent.handle()), () -> seen.add("long ended"));
              });
          note(agent.call("hold", null, Void.class));
          agent.send("quit");
          note(agent.call("hold", null, Void.class));
        },
        onDemand(
            "agent",
            agent -> {
              agent.on("hold", Void.class, call -> {});
              agent.on("quit", Void.class, call -> agent.exit());
            }));
    assertThat(seen)
        .containsExactly("503 gone", "ended, and a send is false", "503 gone", "long ended");
  }

  @Test
  void aWatcherCanLaunchASuccessorUnderTheSameNameWithANewHandle() {
    start(
        main -> {
          ServiceRef first = main.launch("lobby");
          main.watch(first, () -> main.launch("lobby"));
          main.publicRoute(
              7,
              1,
              Void.class,
              request -> request.reply(main.service("hall").handle() - first.handle()));
          first.stop();
        },
        onDemand("lobby", lobby -> lobby.register("hall")));
    assertThat(node.connect().request(7, 1, null, Long.class)).isEqualTo(1);
  }

  @Test
  void aStopComesAfterQueuedMessagesAndOnStopMayStillSend() {
    start(
        main -> {
          main.on("bye", String.class, call -> seen.add(call.data()));
          ServiceRef agent = main.launch("agent");
          agent.send("work");
          agent.stop();
        },
        ServiceType.onDemand(
            "agent",
            agent -> {
              agent.on("work", Void.class, call -> seen.add("work"));
              return new Service() {
                @Override
                public void onStop() {
                  agent.service("main").send("bye", "stopped");
                }
              };
            }));
    assertThat(seen).containsExactly("work", "stopped");
  }

  @Test
  void aContextRefusesUseOutsideItsTurn() {
    start(seen::add);
    assertThatThrownBy(((ServiceContext) seen.get(0))::exit)
        .hasMessageContainingAll("game/main", "own turn");
  }

  @Test
  void closingDeletesTheNodesDataButNotWhatItLinksTo(@TempDir Path assets) throws IOException {
    Path cards = Files.writeString(assets.resolve("cards.csv"), "ace");
    start(main -> seen.add(main.plugin().dataDir()));
    Path data = (Path) seen.get(0);
    Files.createSymbolicLink(data.resolve("assets"), assets);
    node.close();
    assertThat(data).doesNotExist();
    assertThat(cards).exists();
  }
}
