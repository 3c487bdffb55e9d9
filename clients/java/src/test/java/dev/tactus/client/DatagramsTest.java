package dev.tactus.client;

import static dev.tactus.client.ScriptedServer.json;
import static dev.tactus.client.StateMessages.WHOLE;
import static dev.tactus.client.StateMessages.onBaseline;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DatagramsTest extends ClientFixture {
  private static final String OFFER =
      "{'player':'p1','resume':'t','heartbeat_ms':3600000,'rooms':[],'datagrams':['udp']}";

  /** Answers what follows a login or a resume, and returns the request for a ticket. */
  private JsonNode welcome(int action) {
    server.answer(1001, action, OFFER);
    server.pong();
    JsonNode request = server.take(1001, 6);
    assertThat(request.path("data")).isEqualTo(json("{'transport':'udp'}"));
    return request;
  }

  private ScriptedPath open() {
    client.login();
    server.reply(welcome(2), "{}");
    return server.path;
  }

  private Room play() {
    CompletableFuture<Room> room = client.join("42");
    server.answer(1002, 3, "{'room':'42','tick_hertz':30}");
    server.say(WHOLE);
    return room.join();
  }

  private static byte[] push(String room, String text) {
    String envelope = "\6{'type':1003,'action':1,'room':'%s','data':'%s'}".formatted(room, text);
    return envelope.replace('\'', '"').getBytes(UTF_8);
  }

  @Test
  void statesArriveAndOnePacketAcknowledgesTheLast() {
    ScriptedPath path = open();
    assertThat(client.transport()).isEqualTo("udp");
    Room room = play();
    path.say(onBaseline(1, 1, 0));
    path.say(onBaseline(1, 2, 1));
    assertThat(room.tick()).isEqualTo(106);
    server.loop.advance(ofMillis(100));
    assertThat(path.messages).containsExactly("030102");
  }

  @Test
  void lossIsTheShareOfTheServersPacketsThatAreMissing() {
    ScriptedPath path = open();
    play();
    for (int number = 1; number <= 100; number++) {
      List<byte[]> packets = path.write(onBaseline(1, number, 0));
      if (number % 5 != 1) {
        packets.forEach(path::deliver);
      }
      server.loop.advance(ofMillis(33));
    }
    assertThat(client.loss()).isBetween(0.18, 0.22);
  }

  @Test
  void aPushIsDroppedIfItIsOvertakenOrForAnotherRoomAndALongOneIsJoined() {
    ScriptedPath path = open();
    play().onPush(1, data -> heard.add(data.as(String.class)));
    byte[] early = path.write(push("42", "early")).get(0);
    path.say(push("42", "a"), push("43", "other"), push("42", "b"));
    path.deliver(early);
    path.say(push("42", "c".repeat(5000)));
    assertThat(heard).containsExactly("a", "b", "c".repeat(5000));
  }

  @Test
  void inATickingRoomABlockShowsWithinASecondAndItsEndAtOnce() {
    ScriptedPath path = open();
    server.loop.advance(ofSeconds(1));
    play();
    server.loop.advance(ofSeconds(1));
    path.isBlocked = true;
    server.loop.advance(ofMillis(950));
    assertThat(client.transport()).isEqualTo("tcp");
    path.isBlocked = false;
    server.loop.advance(ofMillis(100));
    assertThat(client.transport()).isEqualTo("udp");
  }

  @Test
  void outsideARoomItPingsEveryFiveSeconds() {
    ScriptedPath path = open();
    path.packetsSent = 0;
    server.loop.advance(ofSeconds(60));
    assertThat(path.packetsSent).isEqualTo(12);
    assertThat(client.transport()).isEqualTo("udp");
  }

  @Test
  void aSilentChannelIsClosedAndTicketsAreAskedForLessAndLessOften() {
    ScriptedPath path = open();
    play();
    path.isBlocked = true;
    server.loop.advance(ofMillis(5300));
    assertThat(path.isClosed).isTrue();
    List<Duration> waits = new ArrayList<>();
    for (int attempt = 0; attempt < 7; attempt++) {
      long start = server.loop.nanos();
      while (server.unread().isEmpty()) {
        server.loop.advance(ofMillis(100));
      }
      waits.add(Duration.ofNanos(server.loop.nanos() - start));
      JsonNode request = server.take(1001, 6);
      if (attempt < 6) {
        server.refuse(request, 503, "overloaded");
      } else {
        server.reply(request, "{}");
      }
    }
    assertThat(waits.get(0)).isLessThanOrEqualTo(ofSeconds(2));
    assertThat(waits.get(6)).isBetween(ofSeconds(30), ofSeconds(60));
    assertThat(client.transport()).isEqualTo("udp");
    assertThat(errors).isEmpty();
  }

  @Test
  void aChannelEndsWithItsConnectionItsLoginAndItsClient() {
    ScriptedPath first = open();
    cutAndRedial();
    assertThat(first.isClosed).isTrue();
    server.reply(welcome(3), "{}");
    ScriptedPath resumed = server.path;
    assertThat(client.transport()).isEqualTo("udp");

    ScriptedPath again = open();
    assertThat(resumed.isClosed).isTrue();
    client.logout();
    server.answer(1001, 4, "{}");
    assertThat(again.isClosed).isTrue();
    assertThat(client.transport()).isEqualTo("tcp");

    ScriptedPath last = open();
    client.close();
    server.loop.advance(ofSeconds(2));
    assertThat(last.isClosed).isTrue();
    assertThat(server.loop.isIdle()).isTrue();
  }

  @Test
  void aTicketThatComesAfterALogoutIsNotUsed() {
    client.login();
    JsonNode request = welcome(2);
    client.logout();
    server.answer(1001, 4, "{}");
    server.reply(request, "{}");
    assertThat(server.path).isNull();
  }

  @Test
  void aBadStateEndsTheConnectionButAMalformedPacketIsDropped() {
    ScriptedPath path = open();
    play();
    path.deliver(new byte[] {1, 2, 3});
    path.say(new byte[] {99});
    assertThat(client.transport()).isEqualTo("udp");
    path.say(new byte[] {2, 1});
    assertThat(errors).containsExactly("502 bad_push");
    assertThat(path.isClosed).isTrue();
  }

  @Test
  void anOptionTurnsThemOff() {
    server.client(new Options().datagrams(false)).login(Map.of("method", "guest"));
    server.answer(1001, 2, OFFER);
    server.pong();
    assertThat(server.unread()).isEmpty();
  }
}
