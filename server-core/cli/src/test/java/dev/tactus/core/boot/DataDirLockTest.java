package dev.tactus.core.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirLockTest {
  @TempDir Path folder;

  @Test
  void aNewDataDirIsItsOwnersAlone() throws IOException {
    assertThat(permissionsOnceUsed(folder.resolve("games/data"))).isEqualTo("rwx------");
  }

  @Test
  void anOperatorsOwnPermissionsStay() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-x---"));
    assertThat(permissionsOnceUsed(folder)).isEqualTo("rwxr-x---");
  }

  private static String permissionsOnceUsed(Path dataDir) throws IOException {
    DataDirLock.acquire(dataDir).close();
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(dataDir));
  }
}
