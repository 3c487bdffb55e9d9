package dev.tactus.redis;

import dev.tactus.spi.store.StoreBackend;
import dev.tactus.store.contract.StoreContract;
import java.io.IOException;
import java.nio.file.Path;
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
    protected StoreBackend newBackend() {
      return new RedisStore(settings, NOPLogger.NOP_LOGGER, pipeline -> {});
    }
  }
}
