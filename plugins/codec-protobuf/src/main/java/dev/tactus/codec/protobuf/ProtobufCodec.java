package dev.tactus.codec.protobuf;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.api.PluginContext;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.Outbound;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** The codec {@code protobuf}. */
@Extension
public final class ProtobufCodec implements Codec {
  record Settings(int maxDepth) {
    Settings {
      if (maxDepth < 1 || maxDepth > 500) {
        throw new IllegalArgumentException("max_depth must be from 1 to 500");
      }
    }
  }

  private final EmbeddedJson json;

  public ProtobufCodec(PluginContext plugin) {
    this(plugin.config(Settings.class));
  }

  ProtobufCodec(Settings settings) {
    json = new EmbeddedJson(settings.maxDepth());
  }

  @Override
  public String name() {
    return "protobuf";
  }

  @Override
  public boolean isText() {
    return false;
  }

  @Override
  public Inbound decode(byte[] frame, DataReader data) throws IOException {
    Envelope envelope = parse(frame);
    int type = envelope.getType();
    int action = envelope.getAction();
    if (envelope.hasProto()) {
      data.readProtobuf(type, action, envelope.getProto().toByteArray());
    } else if (envelope.hasJson()) {
      json.read(type, action, envelope.getJson().toByteArray(), data);
    }
    return new Inbound(
        type, action, envelope.getIndex(), orNull(envelope.getRoom()), orNull(envelope.getKey()));
  }

  private static Envelope parse(byte[] frame) throws IOException {
    Envelope envelope;
    try {
      envelope = Envelope.parseFrom(frame);
    } catch (InvalidProtocolBufferException broken) {
      throw new IOException("this listener takes a tactus.Envelope in protobuf's encoding", broken);
    }
    if (!envelope.hasType() || !envelope.hasAction()) {
      throw new IOException("an envelope needs a type and an action");
    }
    if (envelope.getType() < 0 || envelope.getAction() < 0 || envelope.getIndex() < 0) {
      throw new IOException("type, action and index can't be negative");
    }
    return envelope;
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  @Override
  public byte[] encode(Outbound outbound) {
    Envelope.Builder envelope =
        Envelope.newBuilder().setType(outbound.type()).setAction(outbound.action());
    if (outbound instanceof Outbound.Reply reply) {
      attach(reply.data(), envelope.setIndex(reply.index()).setCode(200));
    } else if (outbound instanceof Outbound.Failure failure) {
      envelope.setIndex(failure.index()).setCode(failure.code());
      envelope.setReason(failure.reason()).setMsg(failure.message());
    } else if (outbound instanceof Outbound.Push push) {
      attach(push.data(), envelope.setRoom(requireNonNullElse(push.room(), "")).setSeq(push.seq()));
    }
    return envelope.build().toByteArray();
  }

  /** The arrays never change, so a broadcast's data is copied only into each frame. */
  private static void attach(@Nullable Data data, Envelope.Builder envelope) {
    if (data == null) {
      return;
    }
    byte[] message = data.protobuf();
    if (message != null) {
      envelope.setProto(UnsafeByteOperations.unsafeWrap(message));
    } else {
      envelope.setJson(UnsafeByteOperations.unsafeWrap(data.json()));
    }
  }
}
