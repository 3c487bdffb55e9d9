package dev.tactus.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.DoubleValue;
import com.google.protobuf.ListValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.tactus.api.TactusException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ArrayRecordComponent") // Games write such records, so they are tested.
class ValuesTest {
  @Test
  void aNumberHasTheSameDigitsOnEveryJava() {
    assertThat(
            new Values()
                .encodeCanonically(List.of(Double.valueOf("2e23"), Float.valueOf("2.15e9"))))
        .hasToString("[2.0E23,2.15E9]");
  }

  enum Suit {
    HEARTS,
    SPADES
  }

  record Card(Suit suit, int rank) {}

  record Chain(Card card, Chain next) {}

  record Hand(List<Card> cards) {}

  record Table(Hand hand) {}

  record Box<T>(T content) {}

  record Bytes(byte[] bytes) {}

  sealed interface Move {}

  record Play(Card card) implements Move {}

  record Newer(double rank, String owner, long count, List<String> tags, Optional<String> note) {}

  record Position(double x, Float y, double[] path, float[] weights, List<Double> more) {}

  static final class Tally {
    private int rank;
    private Tally next;
  }

  private static final Card ACE = new Card(Suit.SPADES, 1);

  private final Values sender = new Values();
  private final Values receiver = new Values();

  private <T> T pass(Object value, Class<T> as) {
    return receiver.dataType(as).read(sender.pack(value));
  }

  @Test
  void aDeeplyImmutableValuePassesByReference() {
    Chain chain = new Chain(ACE, new Chain(ACE, null));
    Move move = new Play(ACE);
    assertThat(pass(chain, Chain.class)).isSameAs(chain);
    assertThat(pass(move, Move.class)).isSameAs(move);
  }

  @Test
  void whateverCouldChangeIsCopied() {
    assertThat(
            List.of(
                new Table(new Hand(List.of())),
                new Box<>("text"),
                new Bytes(new byte[1]),
                new Tally(),
                new int[1]))
        .allSatisfy(value -> assertThat(sender.pack(value)).isInstanceOf(Payload.Copied.class));
  }

  @Test
  void theReceiverSeesNoLaterChange() {
    List<Card> cards = new ArrayList<>(List.of(ACE));
    Payload sent = sender.pack(new Hand(cards));
    cards.clear();
    assertThat(receiver.dataType(Hand.class).read(sent).cards()).containsExactly(ACE);
  }

  @Test
  void anotherTypeIsFilledByFieldName() {
    assertThat(pass(ACE, Newer.class))
        .isEqualTo(new Newer(1, null, 0, List.of(), Optional.empty()));
    assertThat(pass(ACE, Tally.class).rank).isEqualTo(1);
    assertThat(pass(Map.of("suit", "SPADES", "rank", 1), Card.class)).isEqualTo(ACE);
    assertThat(pass(ACE, Void.class)).isNull();
    assertThat(pass(null, Card.class)).isEqualTo(new Card(null, 0));
  }

  @Test
  void aReceiverOfAnyObjectNeverHoldsTheSendersClass() {
    assertThat(pass(ACE, Object.class)).isEqualTo(Map.of("suit", "SPADES", "rank", 1));
  }

  @Test
  void aMisfitNamesTheFieldAndNotTheValue() {
    Object hand = Map.of("cards", List.of(Map.of("rank", "secret")));
    assertThatThrownBy(() -> pass(hand, Hand.class))
        .isInstanceOfSatisfying(
            TactusException.class, misfit -> assertThat(misfit.code()).isEqualTo(400))
        .hasMessageContaining("data.cards[0].rank")
        .hasMessageNotContaining("secret");
  }

  @Test
  void aCycleIsRefusedAtTheSender() {
    Tally tally = new Tally();
    tally.next = tally;
    assertThatThrownBy(() -> sender.pack(tally.next)).hasMessageContaining("not plain data");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"x\":1e999}",
        "{\"x\":\"NaN\"}",
        "{\"y\":1e99}",
        "{\"more\":[1e999]}",
        "{\"path\":[0,1e999]}",
        "{\"path\":[\"NaN\"]}",
        "{\"weights\":[1e99]}"
      })
  void aClientsNumbersMustBeFinite(String json) {
    assertThatThrownBy(() -> fromClient(json)).isInstanceOf(TactusException.class);
  }

  record Loose(
      OptionalDouble aim, JsonNode tree, Object any, Map<String, Object> fields, Number number) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"aim\":1e999}",
        "{\"aim\":\"NaN\"}",
        "{\"tree\":[1e999]}",
        "{\"any\":-1e999}",
        "{\"fields\":{\"a\":[1e999]}}",
        "{\"number\":1e999}"
      })
  void soMustThoseThatAreOptionalOrHaveNoType(String json) throws IOException {
    DataType<Loose> loose = receiver.dataType(Loose.class);
    assertThatThrownBy(() -> loose.read(raw(json))).isInstanceOf(TactusException.class);
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.nextToken();
      assertThatThrownBy(() -> loose.read(parser)).isInstanceOf(TactusException.class);
      assertThat(parser.nextToken()).isNull();
    }
    assertThat(loose.read(raw(json.replace("999", "9").replace("\"NaN\"", "1"))))
        .isNotEqualTo(loose.absent());
  }

  private static RawData raw(String json) {
    return new RawData(ByteString.copyFromUtf8(json), false);
  }

  @Test
  void finiteNumbersPassAndServicesMaySendAny() throws IOException {
    assertThat(fromClient("{\"path\":[1,2.5]}").path()).containsExactly(1, 2.5);
    assertThat(pass(Map.of("x", Double.NaN), Position.class).x()).isNaN();
  }

  @Test
  void soMustThoseOfAGeneratedMessageAtAnyDepth() {
    DataType<Struct> structs = receiver.dataType(Struct.class);
    assertThat(structs.read(new RawData(nested(2.5).toByteString(), true))).isEqualTo(nested(2.5));
    assertThatThrownBy(() -> structs.read(new RawData(nested(Double.NaN).toByteString(), true)))
        .hasMessageContaining("isn't finite");
    RawData json = new RawData(ByteString.copyFromUtf8("\"Infinity\""), false);
    assertThatThrownBy(() -> receiver.dataType(DoubleValue.class).read(json))
        .isInstanceOf(TactusException.class);
  }

  private static Struct nested(double number) {
    ListValue.Builder list =
        ListValue.newBuilder().addValues(Value.newBuilder().setNumberValue(number));
    return Struct.newBuilder()
        .putFields("path", Value.newBuilder().setListValue(list).build())
        .build();
  }

  private Position fromClient(String json) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.nextToken();
      return receiver.dataType(Position.class).read(parser);
    }
  }
}
