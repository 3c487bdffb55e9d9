package dev.tactus.core.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.Internal;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import org.jspecify.annotations.Nullable;

/** A kind of message between nodes, with the types of its question and of its answer. */
public record RpcMethod<Q, A>(String name, Form<Q> question, Form<A> answer) {
  /** A protobuf message goes as itself, and any other type as JSON. */
  public static <Q, A> RpcMethod<Q, A> of(String name, Class<Q> question, Class<A> answer) {
    return new RpcMethod<>(name, new Form<>(question), new Form<>(answer));
  }

  /** A verb whose answer, if one is wanted at all, says only that it was done. */
  public static <Q> RpcMethod<Q, Boolean> of(String name, Class<Q> question) {
    return of(name, question, Boolean.class);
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

    ByteString write(T value) {
      return value instanceof MessageLite message
          ? message.toByteString()
          : UnsafeByteOperations.unsafeWrap(VALUES.encode(value).json());
    }

    T read(ByteString body) throws InvalidProtocolBufferException {
      return parser != null
          ? type.cast(parser.parseFrom(body))
          : VALUES.dataType(type).read(new Json(body.toByteArray()));
    }
  }
}
