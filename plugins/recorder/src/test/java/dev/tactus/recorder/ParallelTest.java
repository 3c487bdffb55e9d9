package dev.tactus.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void itemsAreWorkedOnAtTheSameTime() {
    CyclicBarrier allThree = new CyclicBarrier(3);
    List<Integer> met = new CopyOnWriteArrayList<>();
    Parallel.forEach(
        List.of(1, 2, 3),
        3,
        task -> new Thread(task).start(),
        item -> {
          assertThatCode(() -> allThree.await(30, TimeUnit.SECONDS)).doesNotThrowAnyException();
          met.add(item);
        });
    assertThat(met).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void theCallerDoesAllIfThePoolNeverGetsToIt() {
    List<Integer> done = new ArrayList<>();
    Parallel.forEach(List.of(1, 2, 3), 3, task -> {}, done::add);
    assertThat(done).containsExactly(1, 2, 3);
  }
}
