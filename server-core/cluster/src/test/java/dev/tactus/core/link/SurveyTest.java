package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SurveyTest {
  @Test
  void aNodeThatTakesOverASecondIsLeftOut() {
    Simulation clock = new Simulation();
    Mesh mesh = LoneMesh.on(clock);
    RpcMethod<Status, Status> unanswered = RpcMethod.of("unanswered", Status.class, Status.class);
    mesh.serve(unanswered, (from, question, answer) -> {});

    CompletableFuture<Map<Integer, Status>> survey =
        mesh.survey(List.of(mesh.self), unanswered, Status.getDefaultInstance());

    clock.advance(Duration.ofMillis(999));
    assertThat(survey).isNotDone();
    clock.advance(Duration.ofMillis(1));
    assertThat(survey).isCompletedWithValue(Map.of());
  }
}
