package dev.tactus.simulation;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScaleTest {
  /** In a small cluster, more of the parts that an operation needs happen to be on one node. */
  private static final double CHANCE = 1.3;

  @Test
  void noOperationCostsMoreAt50NodesThanAt5() {
    Map<ScaleRun.Operation, ScaleRun.Cost> small = ScaleRun.measure(5);
    Map<ScaleRun.Operation, ScaleRun.Cost> large = ScaleRun.measure(50);

    for (ScaleRun.Operation operation :
        EnumSet.range(ScaleRun.Operation.LOGIN, ScaleRun.Operation.TAKEOVER)) {
      ScaleRun.Cost few = requireNonNull(small.get(operation));
      ScaleRun.Cost many = requireNonNull(large.get(operation));
      assertThat(many.messages()).as(operation.label).isLessThanOrEqualTo(CHANCE * few.messages());
      assertThat(many.messageBytes())
          .as(operation.label)
          .isLessThanOrEqualTo(CHANCE * few.messageBytes());
      assertThat(many.calls())
          .as(operation.label)
          .isPositive()
          .isLessThanOrEqualTo(CHANCE * few.calls());
      assertThat(many.callBytes())
          .as(operation.label)
          .isLessThanOrEqualTo(CHANCE * few.callBytes());
    }
  }
}
