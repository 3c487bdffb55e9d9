package dev.tactus.core.lobby;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Admission;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.match.Kind;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.RawData;
import java.util.concurrent.CompletionStage;

/** Checks what a newcomer brings against a kind's types and its admission. */
record AdmissionCheck(Kind kind, ServiceCell cell, ServiceContext context) {
  private record Applicant<J>(
      Kind kind, ByteString roomOptions, Player player, J join, boolean isSpectator)
      implements Admission.Applicant<J> {
    @Override
    public <O> O options(Class<O> type) {
      return kind.read(roomOptions, type);
    }
  }

  /**
   * The options as the kind's type sees them, so that equal ones are equal bytes. A kind with no
   * type for them keeps any object, which still tells its rooms apart.
   */
  ByteString options(RawData given) {
    Class<?> type = kind.rules().factory().optionsType();
    if (type != Void.class) {
      return kind.write(read("options", given, type));
    }
    ObjectNode untyped = read("options", given, ObjectNode.class);
    return untyped.isEmpty() ? ByteString.EMPTY : kind.write(untyped);
  }

  /** The part of the options that "join or create" compares. */
  ByteString terms(ByteString options) {
    RoomType.Matcher<?> matcher = kind.rules().matcher();
    return matcher == null ? options : terms(matcher, options);
  }

  private <O> ByteString terms(RoomType.Matcher<O> matcher, ByteString options) {
    return kind.write(matcher.part().apply(kind.read(options, matcher.optionsType())));
  }

  /** Gives the seat's data. */
  CompletionStage<ByteString> admit(
      ByteString options, Player player, RawData join, boolean isSpectator) {
    return admit(kind.rules().entrance(), options, player, join, isSpectator)
        .exceptionally(
            failure -> {
              throw Failures.asForbidden(cell.explain(failure));
            });
  }

  private <J> CompletionStage<ByteString> admit(
      RoomType.Entrance<J> entrance,
      ByteString options,
      Player player,
      RawData join,
      boolean isSpectator) {
    J typed = read("join", join, entrance.joinType());
    return completedFuture(new Applicant<>(kind, options, player, typed, isSpectator))
        .thenCompose(applicant -> cell.adopt(entrance.admission().admit(context, applicant)))
        .thenApply(kind::write);
  }

  private <T> T read(String field, RawData data, Class<T> type) {
    try {
      return kind.values().dataType(type).read(data);
    } catch (TactusException misfit) {
      throw new TactusException(
          400, misfit.reason(), misfit.getMessage().replaceFirst("^data", "data." + field));
    }
  }
}
