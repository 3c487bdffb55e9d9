package dev.tactus.redis;

import static org.awaitility.Awaitility.await;

import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.store.contract.FencedStoreContract;
import dev.tactus.store.contract.SharedJournalContract;
import dev.tactus.store.contract.StoreContract;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.helpers.NOPLogger;

class RedisContractTest {
  @Nested
  class Standalone extends InMode {
    Standalone() {
      super(Settings.Mode.STANDALONE);
    }
  }

  @Nested
  class Cluster extends InMode {
    Cluster() {
      super(Settings.Mode.CLUSTER);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class InMode extends StoreContract {
    private final Settings.Mode mode;
    private RedisServer server;
    private Settings settings;

    InMode(Settings.Mode mode) {
      this.mode = mode;
    }

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
      server = RedisServer.start(mode, folder);
    }

    @BeforeEach
    void takeANewPrefix() {
      settings = server.settings();
    }

    @AfterAll
    void stop() {
      if (server != null) {
        server.close();
      }
    }

    @Override
    protected FencedStore newBackend() {
      return Backends.store(settings, NOPLogger.NOP_LOGGER);
    }

    @Nested
    class Fence extends FencedStoreContract {
      @Override
      protected FencedStore newBackend() {
        return InMode.this.newBackend();
      }

      @Override
      protected void letTimePass(Duration time) {
        server.age(settings, time);
      }
    }

    @Nested
    class Journal extends SharedJournalContract {
      @Override
      protected SharedJournal openJournal() throws IOException {
        RedisJournal journal = Backends.journal(settings, NOPLogger.NOP_LOGGER);
        journal.connect();
        return journal;
      }

      @Override
      protected void letTimePass(Duration time) {
        server.age(settings, time);
      }

      /** Closing tells Redis nothing: it only drops the connections, as a death would. */
      @Override
      protected void kill(SharedJournal journal, String node) {
        journal.close();
        String channel = settings.key("node:" + node);
        server.onEachNode(redis -> await().until(() -> redis.pubsubChannels(channel).isEmpty()));
      }
    }
  }
}
