package dev.tactus.core.session;

import com.fasterxml.jackson.core.JsonParser;
import com.google.protobuf.ByteString;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds one frame's route for the codec, and reads the data as that route's type. */
final class InboundReader implements DataReader {
  final int frameBytes;

  private final Gateway gateway;
  private final byte[] frame;
  private @Nullable Route<?> route;
  private @Nullable Object data;
  private @Nullable RuntimeException misfit;
  private boolean hasData;
  private boolean keepsRaw;

  InboundReader(Gateway gateway, byte[] frame) {
    this.frame = frame;
    this.frameBytes = frame.length;
    this.gateway = gateway;
  }

  @Override
  public void read(int type, int action, JsonParser parser) throws IOException {
    DataType<?> dataType = begin(type, action);
    if (dataType == null) {
      parser.skipChildren();
      return;
    }
    try {
      data = dataType.read(parser);
    } catch (RuntimeException doesNotFit) {
      misfit = doesNotFit; // Reported once the index is known, and the login checked.
    }
  }

  @Override
  public void readProtobuf(int type, int action, byte[] message) {
    DataType<?> dataType = begin(type, action);
    try {
      data =
          dataType == null ? null : dataType.read(new RawData(ByteString.copyFrom(message), true));
    } catch (RuntimeException doesNotFit) {
      misfit = doesNotFit;
    }
  }

  private @Nullable DataType<?> begin(int type, int action) {
    hasData = true;
    if (keepsRaw || type == Protocol.IN_ROOM) {
      return gateway.values.dataType(RawData.class);
    }
    if (type == Protocol.SESSION && action == Protocol.PING) {
      return gateway.values.dataType(PingHandler.Ping.class);
    }
    route = gateway.router.find(type, action);
    return route == null ? null : route.dataType();
  }

  @Nullable Route<?> routeOf(Inbound envelope) {
    return hasData ? route : gateway.router.find(envelope.type(), envelope.action());
  }

  /** Decodes the frame again, since its data may come before the key that makes this necessary. */
  RawData rawData(Codec codec) {
    InboundReader raw = new InboundReader(gateway, frame);
    raw.keepsRaw = true;
    try {
      codec.decode(frame, raw);
    } catch (IOException broken) {
      throw ClientConnection.badEnvelope(broken);
    }
    return raw.data(gateway.values.dataType(RawData.class));
  }

  /** The frame's data, as the type that its route takes. */
  @SuppressWarnings("unchecked") // It was read by that very type.
  <T> T data(DataType<T> dataType) {
    if (misfit != null) {
      throw misfit;
    }
    return data == null ? dataType.absent() : (T) data;
  }
}
