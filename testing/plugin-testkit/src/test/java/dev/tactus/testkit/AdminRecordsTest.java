package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.admin.Copyable;
import dev.tactus.spi.admin.RecordControl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.jdbc4.JDBC4Connection;

class AdminRecordsTest extends AdminFixture {
  private RecordControl records() {
    return control().records();
  }

  private String playAMatch() {
    TestRoom room = login("ann").create("game", null, null);
    room.request(PEEK, null);
    room.request(ADD, 7);
    node.advance(seconds(1));
    room.request(FINISH, null);
    node.advance(seconds(1));
    return room.id();
  }

  private String newest() throws IOException {
    return records().list("", 0, 1).get(0).name();
  }

  @Test
  void finishedRecordsAreListedNewestFirstAndRead() throws IOException {
    start();
    String older = playAMatch();
    String newer = playAMatch();
    login("bob").create("game", null, null);

    assertThat(records().list("", 0, 9))
        .map(RecordControl.Entry::room)
        .containsExactly(newer, older);
    assertThat(records().list("", 1, 9)).map(RecordControl.Entry::room).containsExactly(older);
    Path file = node.records().get(0).resolveSibling(newest());
    try (InputStream bytes = records().open(newest())) {
      assertThat(bytes.readAllBytes()).isEqualTo(Files.readAllBytes(file));
    }
    assertThatThrownBy(() -> records().open("../game-ids")).hasMessageContaining("has no record");
  }

  @Test
  void verifyingTellsASoundRecordFromOneThatDiffersOrIsDamaged() throws IOException {
    start();
    playAMatch();
    assertThat(done(records().verify(newest())).same()).isTrue();
    outside = 1;
    assertThat(done(records().verify(newest())).problem()).contains("differs at tick");
    edit(node.records().get(0), bytes -> Arrays.copyOf(bytes, 20));
    assertThat(done(records().verify(newest())).problem()).contains("damage at byte");
    assertThat(refusalOf(records().playback(newest(), Optional.empty())))
        .isEqualTo("500 playback_failed");
  }

  @Test
  void whoeverIsToldAPlaybacksIdCanWatchIt() throws IOException {
    start();
    playAMatch();
    TestRoom playback =
        login("eve").join(done(records().playback(newest(), Optional.empty())).room());
    node.advance(seconds(5));
    assertThat(playback.outcome(Total.class).sum()).isEqualTo(7);
    assertThat(refusal(tryJoin(login("bob"), playback.id()))).isEqualTo("404 no_room");
  }

  @Test
  void aCopyHasWhatWasThereAtItsCutThoughTheMatchPaysAndFinishesAfterwards(@TempDir Path folder)
      throws Exception {
    start();
    TestRoom room = login("ann").create("game", null, null);
    room.request(PAY, 10);
    node.advance(seconds(1));
    Path running = node.records().get(0);
    byte[] atTheCut = Files.readAllBytes(running);
    List<Copyable.Copy> copies = new ArrayList<>();
    for (Copyable part : platform.extensions(Copyable.class)) {
      copies.add(part.cut(() -> {}));
    }

    room.request(PAY, 5);
    room.request(FINISH, null);
    node.advance(seconds(1));
    assertThat(bank()).isEqualTo(15);
    assertThat(running).doesNotExist();
    for (Copyable.Copy copy : copies) {
      try (copy) {
        copy.writeTo(
            (file, modified, content, bytes) ->
                Files.write(
                    folder.resolve(file.getFileName()),
                    content.readNBytes((int) Math.min(bytes, 1 << 30))));
      }
    }

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("store.db", running.getFileName().toString());
    assertThat(folder.resolve(running.getFileName())).hasBinaryContent(atTheCut);
    try (JDBC4Connection store =
            new JDBC4Connection(
                "jdbc:sqlite:", folder.resolve("store.db").toString(), new Properties());
        ResultSet paid =
            store.createStatement().executeQuery("SELECT json FROM entries WHERE key = 'paid'")) {
      assertThat(paid.getString(1)).isEqualTo("10");
    }
  }

  @Test
  void aBackupThatFailsLeavesTheNodeWorkingAndTheNextOneFree(@TempDir Path folder)
      throws IOException {
    start();
    playAMatch();
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            assertThatThrownBy(() -> control().backUp(OutputStream.nullOutputStream()))
                .hasMessageContaining("Another backup");
            throw new IOException("no space left");
          }
        };
    assertThatThrownBy(() -> control().backUp(full)).hasMessage("no space left");
    playAMatch();

    try (OutputStream out = Files.newOutputStream(folder.resolve("backup.zip"))) {
      control().backUp(out);
    }
    try (ZipFile zip = new ZipFile(folder.resolve("backup.zip").toFile())) {
      assertThat(zip.stream().map(entry -> entry.getName()))
          .hasSize(4)
          .contains("plugins/store-sqlite/store.db", "records/" + newest(), "game-ids");
    }
  }
}
