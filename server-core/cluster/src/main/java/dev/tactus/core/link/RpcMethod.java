package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import com.google.protobuf.Internal;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * A kind of message between nodes, with the types of its question and of its answer. A protobuf
 * message goes as itself, and any other type as JSON.
 */
public record RpcMethod<Q, A>(String name, Form<Q> question, Form<A> answer, boolean isReliable) {
  public static <Q, A> RpcMethod<Q, A> of(String name, Class<Q> question, Class<A> answer) {
    return new RpcMethod<>(name, new Form<>(question), new Form<>(answer), false);
  }

  /** Its answer, if one is wanted at all, is a yes or a no. */
  public static <Q> RpcMethod<Q, Boolean> of(String name, Class<Q> question) {
    return of(name, question, Boolean.class);
  }

  /** It has no answer, and is sent again if the link breaks, so that it arrives once. */
  public static <Q> RpcMethod<Q, Boolean> reliable(String name, Class<Q> message) {
    return new RpcMethod<>(name, new Form<>(message), new Form<>(Boolean.class), true);
  }

  Packet.Builder packetOf(Q message) {
    return Packet.newBuilder().setMethod(name).setBody(question.write(message));
  }

  /** How one type is written on a link. */
  public static final class Form<T> {
    private static final Values VALUES = new Values();

    private final Class<T> type;
    private final @Nullable Parser<? extends MessageLite> parser;

    private Form(Class<T> type) {
      this.type = type;
      this.parser =
          MessageLite.class.isAssignableFrom(type)
              ? Internal.getDefaultInstance(type.asSubclass(MessageLite.class)).getParserForType()
              : null;
    }

    /** A message that is too large is refused here, since the other end would close the link. */
    ByteString write(T value) {
      ByteString body =
          value instanceof MessageLite message
              ? message.toByteString()
              : UnsafeByteOperations.unsafeWrap(VALUES.encode(value).json());
      if (body.size() > NodeChannel.MAX_FRAME_BYTES - 1024) {
        throw new IllegalArgumentException("a message between nodes has at most 96 MiB");
      }
      return body;
    }

    T read(ByteString body) throws InvalidProtocolBufferException {
      return parser != null
          ? type.cast(parser.parseFrom(body))
          : VALUES.dataType(type).read(new Json(body.toByteArray()));
    }
  }
}
