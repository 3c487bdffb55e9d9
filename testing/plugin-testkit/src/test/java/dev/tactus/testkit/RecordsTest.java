package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Secret;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.core.journal.Closing;
import dev.tactus.spi.record.Frame;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordsTest extends RecordFixture {
  @Test
  void aRecordHasItsStartTheGamesFramesAndItsEnd() throws IOException {
    more =
        room -> {
          room.recordName("../final");
          room.timers().after(ms(2500), () -> room.record(5, new byte[] {1, 2}));
        };
    start(counter());
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    node.advance(seconds(3));
    room.request(FINISH, null);

    assertThat(recordNames()).singleElement().asString().endsWith("final.rec");
    List<Frame> frames = framesOf(node.records().get(0));
    assertThat(frames).extracting(Frame::cmd).containsExactly(869, 871, 871, 5, 871, 871, 870);
    assertThat(frames.get(3).seconds()).isEqualTo(2);
    Closing closing = Closing.parseFrom(frames.get(6).data());
    assertThat(closing.getPlayersList()).containsExactly(ann.player().id());
    assertThat(closing.getOutcome()).contains("\"sum\":0");
  }

  @Test
  void aSilentTickHasNoFrame() throws IOException {
    start(counter().tickHertz(20));
    login("ann").joinOrCreate("game");
    node.advance(seconds(29));
    assertThat(framesOf(node.records().get(0))).hasSize(3);
  }

  @Test
  void aRecordIsARegressionTestThatNamesTheTickAndItsInputs(@TempDir Path folder)
      throws IOException {
    start(counter());
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(PEEK, null);
    Path kept = Files.copy(node.records().get(0), folder.resolve("kept.rec"));
    node.verify(kept);

    outside++;
    assertThatThrownBy(() -> node.verify(kept))
        .hasMessageContainingAll("tick 2", "action: 4", "the wall clock");
  }

  @Test
  void inDebugAFinishedMatchIsVerifiedAndADifferenceLogged() {
    builder.set("records.verify", "true");
    start(counter());
    login("ann").joinOrCreate("game").request(FINISH, null);
    node.settle();
    assertThat(logged("would not survive")).isEmpty();

    TestRoom room = login("ann").joinOrCreate("game");
    room.request(PEEK, null);
    outside++;
    room.request(FINISH, null);
    node.settle();
    assertThat(logged("would not survive")).singleElement().asString().contains("tick 2");
  }

  record Settings(int bonus, @Secret String token, Vault vault) {}

  static class Vault {
    public Door door;
  }

  /** A constructor that is written out gets none of its components' annotations. */
  record Door(@Secret String passWord) {
    Door(String passWord) {
      this.passWord = passWord.strip();
    }
  }

  @Test
  void aRecordHasThePluginsSettingsButNoSecret() throws IOException {
    RoomProvider rooms =
        plugin -> {
          assertThat(plugin.config(Settings.class).token()).isEqualTo("open sesame");
          return List.of(kind());
        };
    node =
        builder
            .set("plugins.game.bonus", "77")
            .set("plugins.game.token", "open sesame")
            .set("plugins.game.vault.door.pass_word", "close sesame")
            .plugin("game", rooms)
            .start();
    login("ann").joinOrCreate("game");
    Path file = node.records().get(0);

    assertThat(new String(Files.readAllBytes(file), UTF_8))
        .contains("\"bonus\":\"77\"")
        .doesNotContain("sesame");
    node.verify(file);
  }

  @Test
  void aRoomsExportOfAPlayerPutsNoneOfTheirSecretsInItsRecord() throws IOException {
    more = room -> room.on(9, Void.class, (player, none) -> room.store().exportPlayer(player));
    start(counter());
    login("ann").joinOrCreate("game").request(9, null);
    node.settle();

    assertThat(new String(Files.readAllBytes(node.records().get(0)), UTF_8))
        .contains("tactus:logins")
        .doesNotContain("tactus:secrets");
  }

  @Test
  void aRecoveredMatchKeepsTheAssetThatItBeganWith(@TempDir Path folder) throws IOException {
    Path cards = Files.writeString(folder.resolve("cards.json"), "1");
    more = room -> room.answer(9, Void.class, (player, none) -> room.asset("cards", Long.class));
    start(counter().asset("cards", cards));
    String old = login("ann").joinOrCreate("game").id();
    Files.writeString(cards, "2");
    node.crash();
    node.advance(seconds(5));
    node.crash();

    assertThat(login("ann").room(old).request(9, null, Long.class)).isEqualTo(1);
    assertThat(login("bob").joinOrCreate("game").request(9, null, Long.class)).isEqualTo(2);
    assertThat(login("cy").join(old).request(9, null, Long.class)).isEqualTo(1);
  }

  @Test
  void anAssetGoesOnlyWhenNoRecordNeedsIt(@TempDir Path folder) throws IOException {
    Path cards = Files.writeString(folder.resolve("cards.json"), "1");
    start(counter().asset("cards", cards));
    login("ann").joinOrCreate("game").request(FINISH, null);
    Files.writeString(cards, "2");
    node.restart();
    node.advance(seconds(5));
    Path record = node.records().get(0);
    File builds = record.getParent().resolveSibling("builds").toFile();
    assertThat(builds.list()).hasSize(2);

    Files.delete(record);
    node.advance(Duration.ofHours(1));
    assertThat(builds.list()).hasSize(1);
  }
}
