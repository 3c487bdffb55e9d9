package dev.tactus.testkit;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Who may watch a match that Ann has played. Eve had no part in it. */
class PlaybackAccessTest extends RecordFixture {
  private static final String TABLE = "the table";
  private static final String HAND = "a hand";

  private TestClient ann;
  private TestClient eve;
  private String match;
  private String code;

  private RoomType cards() {
    return kind(
        room -> {
          room.state(() -> TABLE);
          room.stateFor(player -> HAND);
          room.on(FINISH, Void.class, (player, none) -> room.finish());
        });
  }

  private void play(RoomType kind) {
    start(kind);
    ann = login("ann");
    eve = login("eve");
    JsonNode made =
        ann.request(ROOMS, CREATE, Map.of("kind", "game", "join", "a player"), JsonNode.class);
    match = made.path("room").asText();
    code = made.path("code").asText();
    node.advance(seconds(1));
    ann.room(match).request(FINISH, null);
    node.settle();
  }

  /** The state that the viewer is shown, or else the refusal. */
  private String watch(String room, TestClient viewer, Player as, Object join) {
    Reply offer = asService(main -> main.rooms().playback(room, viewer.player(), as, join));
    if (offer.code() != 200) {
      return refusal(offer);
    }
    TestRoom playback = viewer.join(offer.data(String.class));
    node.settle();
    return playback.state(String.class);
  }

  @Test
  void aPluginOffersOnlyItsOwnKinds() {
    ServiceProvider other = plugin -> List.of(ServiceType.atBoot("offers", this::offerAnyMatch));
    builder.plugin("other", other);
    play(cards().maxSpectators(1));

    assertThat(refusal(ann.request(8, 1, match))).isEqualTo("404 no_record");
    assertThat(watch(match, ann, ann.player(), null)).isEqualTo(HAND);
  }

  private Service offerAnyMatch(ServiceContext context) {
    context.route(
        8,
        1,
        String.class,
        request ->
            request.replyWith(
                context.rooms().playback(request.data(), request.player(), request.player())));
    return new Service() {};
  }

  @Test
  void aSeatsViewIsOnlyForItsPlayer() {
    play(cards().maxSpectators(1));

    assertThat(watch(match, eve, ann.player(), null)).isEqualTo("403 no_seat");
    assertThat(watch(match, eve, null, null)).isEqualTo(TABLE);
    assertThat(watch(match, ann, null, null)).isEqualTo(TABLE);
  }

  @Test
  void aKindWithNoSpectatorsShowsItsPlayersTheirOwnViews() {
    play(cards());

    assertThat(watch(match, eve, null, null)).isEqualTo("403 no_spectators");
    assertThat(watch(match, ann, null, null)).isEqualTo(HAND);
  }

  @Test
  void aSpectatorOfAPrivateRoomNeedsItsCode() {
    play(cards().maxSpectators(1).privateRooms());

    assertThat(watch(match, eve, null, null)).isEqualTo("403 room_private");
    assertThat(watch(code + "0", eve, null, null)).isEqualTo("403 room_private");
    assertThat(watch(code, eve, null, null)).isEqualTo(TABLE);
    assertThat(watch(match, ann, null, null)).isEqualTo(HAND);
  }

  @Test
  void aSpectatorPassesTheKindsAdmission() {
    play(
        cards()
            .maxSpectators(1)
            .admission(
                String.class,
                (context, applicant) -> {
                  if (applicant.isSpectator() && !applicant.join().equals("a judge")) {
                    throw TactusException.refused("no_judge", "Only judges watch.");
                  }
                  return completedFuture(null);
                }));

    assertThat(watch(match, eve, null, "a fan")).isEqualTo("403 no_judge");
    assertThat(watch(match, eve, null, null)).isEqualTo("400 bad_data");
    assertThat(watch(match, eve, null, "a judge")).isEqualTo(TABLE);
    assertThat(watch(match, ann, null, "a fan")).isEqualTo(HAND);
  }

  /** A record node is in this position while a long match runs on a game node. */
  @Test
  void anEarlierPartOfARecordIsNoFinishedMatch() throws IOException {
    builder.set("records.max_match_bytes", "4096");
    start(counter(seconds(50)));
    ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    while (finishedParts().isEmpty()) {
      node.advance(seconds(1));
      room.request(ADD, 1);
    }
    List<Path> rolled = finishedParts();
    room.request(FINISH, null);
    node.settle();
    for (Path part : finishedParts()) {
      if (!rolled.contains(part)) {
        Files.copy(rolled.get(0), part, StandardCopyOption.REPLACE_EXISTING);
      }
    }

    assertThat(watch(room.id(), ann, ann.player(), null)).isEqualTo("409 not_finished");
  }

  private List<Path> finishedParts() {
    return node.records().stream().filter(file -> file.toString().endsWith(".rec")).toList();
  }
}
