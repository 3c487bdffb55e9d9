package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.ifRevision;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many operations in flight. */
abstract class OrderChecks extends Checks {
  OrderChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  @Test
  void operationsTakeEffectInTheOrderOfTheirCalls() {
    List<CompletionStage<Optional<Entry>>> reads = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      store().write(GUILD, List.of(put("key", Integer.toString(i))), null);
      reads.add(store().read(GUILD, "key"));
    }

    assertThat(reads.stream().map(read -> done(read).orElseThrow().json()))
        .isEqualTo(IntStream.range(0, 1000).mapToObj(Integer::toString).toList());
  }

  @Test
  void aRefusalCostsItsNeighboursNothing() {
    store().write(GUILD, List.of(put("text", "\"a\"")), null);
    CompletionStage<Commit> wrong = store().write(GUILD, List.of(increment("text", 1)), null);
    store().write(GUILD, List.of(put("after", "1")), null);

    assertConflict(wrong);
    assertThat(keys(GUILD)).containsExactly("after", "text");
  }

  @Test
  void racingThreadsLoseNothingAndRepeatNothing() {
    AtomicInteger winners = new AtomicInteger();
    Runnable racer =
        () -> {
          for (int i = 0; i < 50; i++) {
            write(GUILD, increment("each", 1));
            once("round " + i, GUILD, increment("once", 1));
            if (write(GUILD, ifRevision(0, put("prize " + i, "1"))).applied()) {
              winners.incrementAndGet();
            }
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(racer, task -> new Thread(task).start()))
        .limit(4)
        .toList()
        .forEach(Checks::done);

    assertThat(json(GUILD, "each")).contains("200");
    assertThat(json(GUILD, "once")).contains("50");
    assertThat(winners).hasValue(50);
  }

  @Test
  void closingFinishesWhatWasTakenOn() throws IOException {
    List<CompletableFuture<Commit>> writes = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      writes.add(store().write(GUILD, List.of(increment("count", 1)), null).toCompletableFuture());
    }

    rig.closeBackend();

    assertThat(writes).allSatisfy(write -> assertThat(write).isCompleted());
    rig.reopen();
    assertThat(json(GUILD, "count")).contains("1000");
  }
}
