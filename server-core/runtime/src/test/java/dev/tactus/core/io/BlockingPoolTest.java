package dev.tactus.core.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.TactusException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BlockingPoolTest {
  @Test
  void workPastTheThreadsAndTheQueueIsRefusedAtOnce() {
    CompletableFuture<String> disk = new CompletableFuture<>();
    try (BlockingPool pool = new BlockingPool("test", 16)) {
      Supplier<CompletableFuture<String>> submit =
          () ->
              BlockingPool.<String>submit(pool, getClass().getClassLoader(), disk::get)
                  .toCompletableFuture();
      List<CompletableFuture<String>> taken = Stream.generate(submit).limit(16 + 10_000).toList();

      assertThatThrownBy(() -> submit.get().getNow("taken"))
          .cause()
          .isInstanceOfSatisfying(
              TactusException.class, full -> assertThat(full.code()).isEqualTo(503));
      disk.complete("done");
      assertThat(taken).map(CompletableFuture::join).containsOnly("done");
    }
  }
}
