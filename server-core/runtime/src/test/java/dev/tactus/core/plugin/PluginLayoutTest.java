package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginLayoutTest {
  private static final String PROPERTIES = "plugin.id=shop\nplugin.version=1.0.0\n";

  @TempDir private Path folder;

  private Path zipOf(Map<String, String> files) throws IOException {
    Path zip = folder.resolve("shop.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    return zip;
  }

  @Test
  void aFolderAndItsZipAreOneBuild() throws IOException {
    Path shop = Files.createDirectories(folder.resolve("shop/classes")).getParent();
    Files.writeString(shop.resolve("plugin.properties"), PROPERTIES);
    Files.writeString(shop.resolve("classes/prices.txt"), "7");
    Files.writeString(shop.resolve("classes/.DS_Store"), "what macOS leaves");
    Path zip = zipOf(Map.of("classes\\prices.txt", "7", "plugin.properties", PROPERTIES));

    assertThat(new PluginLayout(zip).open("prices.txt")).hasContent("7");
    assertThat(new PluginLayout(zip).toJar()).isEqualTo(new PluginLayout(shop).toJar());
  }

  @Test
  void aZipOfTheWholeFolderIsRefusedWithTheCause() throws IOException {
    Path zip = zipOf(Map.of("shop/plugin.properties", PROPERTIES));

    assertThatThrownBy(() -> new PluginLayout(zip))
        .hasMessageContaining("no plugin.properties at its top");
  }

  @Test
  void tooLargeAFolderIsRefusedUnread() throws IOException {
    Path library = Files.createDirectory(folder.resolve("lib")).resolve("huge.jar");
    try (RandomAccessFile sparse = new RandomAccessFile(library.toFile(), "rw")) {
      sparse.setLength((256 << 20) + 1);
    }

    assertThatThrownBy(() -> new PluginLayout(folder)).hasMessageContaining("over 256 MiB");
  }
}
