package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SurveyTest {
  @Test
  void aNodeThatTakesOverASecondIsLeftOut() {
    Simulation clock = new Simulation();
    Conf conf = new ConfReader(Path.of("."), Map.of()).parse("", "", List.of());
    Mesh mesh = new Mesh(conf, clock, Status::getDefaultInstance);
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
