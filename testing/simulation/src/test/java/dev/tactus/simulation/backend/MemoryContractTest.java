package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.store.contract.FencedStoreContract;
import dev.tactus.store.contract.SharedJournalContract;
import dev.tactus.store.contract.StoreContract;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import org.junit.jupiter.api.Nested;

class MemoryContractTest {
  private Instant now = Instant.EPOCH;
  private final MemoryBackend backend = new MemoryBackend(() -> now);

  @Nested
  class Store extends StoreContract {
    @Override
    protected StoreBackend newBackend() {
      return backend.store(new TestTransport());
    }
  }

  @Nested
  class Fence extends FencedStoreContract {
    @Override
    protected FencedStore newBackend() {
      return backend.store(new TestTransport());
    }

    @Override
    protected void letTimePass(Duration time) {
      now = now.plus(time);
    }
  }

  @Nested
  class Journal extends SharedJournalContract {
    private final IdentityHashMap<SharedJournal, TestTransport> transports =
        new IdentityHashMap<>();

    @Override
    protected SharedJournal openJournal() {
      TestTransport transport = new TestTransport();
      SharedJournal journal = backend.journal(transport);
      transports.put(journal, transport);
      return journal;
    }

    @Override
    protected void letTimePass(Duration time) {
      now = now.plus(time);
    }

    @Override
    protected void kill(SharedJournal journal, String node) {
      transports.get(journal).disconnect();
    }
  }
}
