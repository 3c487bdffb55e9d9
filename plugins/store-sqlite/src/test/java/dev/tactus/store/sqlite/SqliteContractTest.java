package dev.tactus.store.sqlite;

import dev.tactus.spi.store.StoreBackend;
import dev.tactus.store.contract.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteContractTest extends StoreContract {
  @TempDir Path folder;

  @Override
  protected StoreBackend newBackend() {
    return new SqliteStore(new PluginFolder(folder, new SqliteStore.Settings(false, 50_000)));
  }
}
