package dev.tactus.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import dev.tactus.api.TactusException;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Values;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.StreamSupport;

/** What holds for every codec. An envelope's type chooses the handler's type. */
public final class Envelopes {
  /** Data for each handler, in the order of their types. */
  public static final List<String> DATA =
      List.of(
          """
          {"id":1,"name":"é\\n","x":1.5,"aim":2,"suit":"HEARTS","path":[1,2e3],"tags":["a"],\
          "next":{"big":9007199254740993,"sure":true,"counts":{"7":1},"blob":"AAE="}}""",
          """
          {"at":"2026-01-01T00:00:00Z","stay":1.5,"day":"2026-02-28","note":null,\
          "who":"00000000-0000-0000-0000-000000000001"}""",
          "[{\"a\":[1e30,null,\"\\ud83d\\ude00\"]},-0]",
          "{\"a\":{\"b\":[1e30,true,\"c\"]}}",
          "{\"a\":[1e30,{}]}");

  private static final List<Class<?>> HANDLED =
      List.of(Move.class, Booking.class, JsonNode.class, Struct.class, Object.class);
  private static final Values VALUES = new Values();

  enum Suit {
    HEARTS,
    SPADES
  }

  @SuppressWarnings("ArrayRecordComponent") // Games write such records.
  record Move(
      int id,
      long big,
      boolean sure,
      String name,
      double x,
      OptionalDouble aim,
      Suit suit,
      float[] path,
      byte[] blob,
      Set<String> tags,
      Map<Integer, Short> counts,
      Move next) {}

  record Booking(Instant at, Duration stay, LocalDate day, UUID who, Optional<String> note) {}

  private Envelopes() {}

  /** The envelope and its data as a room gets it, or nothing if the codec refuses the frame. */
  public static Optional<Decoded> check(Codec codec, byte[] frame) {
    Optional<Decoded> raw = decode(codec, frame, type -> RawData.class);
    Optional<Decoded> typed = decode(codec, frame, Envelopes::handled);
    if (raw.isPresent()) {
      assertThat(typed).as("data that doesn't fit leaves the envelope readable").isPresent();
      Inbound envelope = raw.get().envelope();
      assertThat(typed.get().envelope()).isEqualTo(envelope);
      assertThat(envelope.type() | envelope.action() | envelope.index()).isNotNegative();
      if (raw.get().data() instanceof RawData bytes) {
        Object inRoom = orMisfit(() -> VALUES.dataType(handled(envelope.type())).read(bytes));
        assertThat(describe(inRoom))
            .as("a room reads what a service does")
            .isEqualTo(describe(typed.get().data()));
      }
    }
    return raw;
  }

  /** The data is null if there is none, and the failure if it doesn't fit. */
  public record Decoded(Inbound envelope, Object data) {}

  private static Class<?> handled(int type) {
    return HANDLED.get(type % HANDLED.size());
  }

  private static Optional<Decoded> decode(Codec codec, byte[] frame, IntFunction<Class<?>> types) {
    Reader reader = new Reader(types);
    try {
      Inbound envelope = Allocation.bounded(frame, () -> codec.decode(frame, reader));
      return Optional.of(new Decoded(envelope, reader.data));
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank();
      return Optional.empty();
    }
  }

  private static <E extends Exception> Object orMisfit(Allocation.Parse<?, E> read) throws E {
    try {
      return read.run();
    } catch (TactusException misfit) {
      assertThat(misfit.code()).isEqualTo(400);
      return misfit;
    }
  }

  /** Whatever a handler is given, it can also send on. */
  private static String describe(Object data) {
    if (data instanceof TactusException) {
      return "misfit";
    }
    assertThat(isFinite(data)).as("a client's numbers are finite").isTrue();
    return VALUES.encodeCanonically(data).toString();
  }

  private static boolean isFinite(Object data) {
    if (data instanceof Move move) {
      return Double.isFinite(move.x())
          && (move.aim() == null || Double.isFinite(move.aim().orElse(0)))
          && isFinite(move.next());
    } else if (data instanceof JsonNode leaf && leaf.isDouble()) {
      return Double.isFinite(leaf.doubleValue());
    } else if (data instanceof Map<?, ?> fields) {
      return isFinite(fields.values());
    } else if (data instanceof Iterable<?> parts) {
      return StreamSupport.stream(parts.spliterator(), false).allMatch(Envelopes::isFinite);
    }
    return !(data instanceof Double number) || Double.isFinite(number);
  }

  private static final class Reader implements DataReader {
    private final IntFunction<Class<?>> types;
    private Object data;

    Reader(IntFunction<Class<?>> types) {
      this.types = types;
    }

    @Override
    public void read(int type, int action, JsonParser parser) throws IOException {
      data = orMisfit(() -> dataType(type).read(parser));
    }

    @Override
    public void readProtobuf(int type, int action, byte[] message) {
      data = orMisfit(() -> dataType(type).read(new RawData(ByteString.copyFrom(message), true)));
    }

    private DataType<?> dataType(int type) {
      return VALUES.dataType(types.apply(type));
    }
  }
}
