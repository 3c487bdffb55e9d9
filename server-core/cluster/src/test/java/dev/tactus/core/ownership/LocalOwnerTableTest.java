package dev.tactus.core.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LocalOwnerTableTest {
  /**
   * A failover that began any sooner would be refused, and a node that runs alone asks only once.
   */
  @Test
  void theLastRunsMatchesAreHandedOutOnlyOnceTheNodeTakesThem() throws IOException {
    Object journal =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Journal.class},
            (self, method, arguments) -> {
              if (method.getName().equals("read")) {
                throw new IOException("unreadable");
              }
              return List.of(7L);
            });
    OwnerTable table = new LocalOwnerTable(1, Optional.of((Journal) journal));
    OwnerTable.Lease lease = new OwnerTable.Lease(1, "1/now", "", Duration.ofDays(1));

    assertThat(table.renew(lease, false, false).toCompletableFuture().join().failovers()).isEmpty();
    assertThat(table.renew(lease, false, true).toCompletableFuture().join().failovers()).hasSize(1);
  }
}
