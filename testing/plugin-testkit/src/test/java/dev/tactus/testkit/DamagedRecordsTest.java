package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tactus.api.room.RoomClosed;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DamagedRecordsTest extends RecordFixture {
  private Path fileOf(TestRoom room) {
    return node.records().stream()
        .filter(file -> file.toString().contains(room.id()))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aTailTornAtAnyByteIsCutOff() throws IOException {
    builder.verifyMatches();
    start(counter());
    TestRoom room = login("ann").joinOrCreate("game");
    Total before = room.request(ADD, 1, Total.class);
    Path file = fileOf(room);
    int whole = (int) Files.size(file);
    room.request(ADD, 1);
    byte[] bytes = Files.readAllBytes(file);
    for (int cut = whole + 1; cut < bytes.length; cut += 3) {
      byte[] torn = Arrays.copyOf(bytes, cut);
      node.crash(() -> edit(file, any -> torn));
      assertThat(login("ann").room(room.id()).state(Total.class)).isEqualTo(before);
      byte[] unfilled = Arrays.copyOf(bytes, Math.min(cut + 14, bytes.length - 6));
      node.crash(() -> edit(file, any -> Arrays.copyOf(unfilled, bytes.length + 100)));
      assertThat(login("ann").room(room.id()).state(Total.class)).isEqualTo(before);
    }
  }

  @Test
  void aRuinedRecordIsSetAsideAndReportedWhileTheOthersGoOn() throws IOException {
    start(counter());
    TestClient ann = login("ann");
    TestRoom ruined = ann.create("game", null, null);
    Path file = fileOf(ruined);
    int middle = (int) Files.size(file);
    ruined.request(ADD, 1);
    ruined.request(ADD, 1);
    String sound = ann.create("game", null, null).id();
    node.crash(
        () ->
            edit(
                file,
                bytes -> {
                  bytes[middle] = -1;
                  return bytes;
                }));

    assertThat(login("ann").roomsAtLogin()).containsExactly(sound);
    assertThat(file.resolveSibling("damaged").resolve(file.getFileName())).exists();
    assertThat(logged("damage at byte " + middle)).hasSize(1);
    assertThat(reports)
        .containsExactly(
            new RoomClosed(
                ruined.id(),
                "game",
                "lost",
                List.of(ann.player()),
                reports.get(0).options(),
                reports.get(0).outcome()));
  }

  @Test
  void aRecordRuinedFromItsStartIsReportedWithNoKind() {
    start(counter());
    TestRoom room = login("ann").joinOrCreate("game");
    Path file = fileOf(room);
    node.crash(() -> edit(file, bytes -> "not a record at all, whatever its name".getBytes(UTF_8)));

    assertThat(recordNames()).isEmpty();
    assertThat(reports)
        .extracting(RoomClosed::room, RoomClosed::kind, RoomClosed::reason)
        .containsExactly(tuple(room.id(), "", "lost"));
  }

  @Test
  void noSingleBadByteKeepsTheNodeFromStartingOrLosesAFile() throws IOException {
    start(counter(seconds(1)).tickHertz(10));
    TestRoom room = login("ann").joinOrCreate("game");
    for (int i = 0; i < 14; i++) {
      room.request(ADD, 1);
    }
    Path file = fileOf(room);
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(4);
    for (int round = 0; round < 60; round++) {
      byte[] bad = sound.clone();
      bad[random.nextInt(bad.length)] = (byte) random.nextInt();
      reports.clear();
      node.crash(
          () -> {
            try {
              Files.write(file, bad);
            } catch (IOException failure) {
              throw new UncheckedIOException(failure);
            }
          });
      assertThat(Files.exists(file) || !reports.isEmpty()).as("round %d", round).isTrue();
    }
  }

  @Test
  void aRecordOfANewerFormatIsLeftAlone() throws IOException {
    start(counter());
    Path file = fileOf(login("ann").joinOrCreate("game"));
    byte[] newer = Files.readAllBytes(file);
    newer[Frame.HEAD_BYTES + 1] = 9;
    node.crash(() -> edit(file, any -> newer));

    assertThat(file).hasBinaryContent(newer);
    assertThat(logged("its format is version 9")).hasSize(1);
    assertThat(reports).isEmpty();
  }
}
