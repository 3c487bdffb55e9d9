package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.cluster.Lines;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Input;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.packet.Submission;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.cluster.SharedJournal;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.concurrent.CompletionStage;

/** The rooms of a whole cluster. Each question goes to a node that answers it of its own rooms. */
final class FarVenue implements Venue {
  private static final RpcMethod<Order, Made> OPEN = RpcMethod.of("open", Order.class, Made.class);
  private static final RpcMethod<Order, Made> OPEN_ONCE =
      RpcMethod.of("open once", Order.class, Made.class);
  private static final RpcMethod<Application, String> ADMIT =
      RpcMethod.of("admit", Application.class, String.class);
  private static final RpcMethod<String, Listed> LIST =
      RpcMethod.of("list", String.class, Listed.class);
  private static final RpcMethod<String, Rooms.Kind> KIND =
      RpcMethod.of("kind", String.class, Rooms.Kind.class);
  private static final RpcMethod<String, Boolean> IS_OPEN = RpcMethod.of("is open", String.class);
  private static final RpcMethod<Submission, Boolean> SUBMIT =
      RpcMethod.of("submit", Submission.class);
  private static final RpcMethod<Viewing, String> PLAYBACK =
      RpcMethod.of("playback", Viewing.class, String.class);

  private final Venue own;
  private final Mesh mesh;
  private final JoinBalancer signpost;
  private final Finder finder;
  private final SharedJournal journal;
  private final Lines<String> keys;

  FarVenue(
      RoomHost host,
      Mesh mesh,
      JoinBalancer signpost,
      Finder finder,
      SharedJournal journal,
      RecordArchiver archiver) {
    this.own = host.venue;
    this.mesh = mesh;
    this.signpost = signpost;
    this.finder = finder;
    this.journal = journal;
    this.keys = new Lines<>(host.blocking);
    mesh.answer(OPEN, own::open);
    mesh.answer(OPEN_ONCE, this::openOnce);
    mesh.answer(ADMIT, own::admit);
    mesh.answer(LIST, own::list);
    mesh.answer(KIND, own::kind);
    mesh.answer(IS_OPEN, id -> completedFuture(!host.directory.room(id).isLeaving));
    mesh.answer(SUBMIT, sent -> own.submit(sent.getRoom(), inputOf(sent)).thenApply(done -> true));
    mesh.answer(PLAYBACK, viewing -> archiver.catchUp().thenCompose(done -> own.playback(viewing)));
  }

  private static Input inputOf(Submission sent) {
    try {
      return Input.parseFrom(sent.getInput());
    } catch (InvalidProtocolBufferException garbled) {
      throw new UncheckedIOException(garbled);
    }
  }

  @Override
  public CompletionStage<Made> open(Order order) {
    return order.key().isEmpty()
        ? place(order)
        : mesh.ask(signpost.headOf(order.kind()), OPEN_ONCE, order);
  }

  private CompletionStage<Made> place(Order order) {
    return signpost.place(order.kind()).thenCompose(node -> mesh.ask(node, OPEN, order));
  }

  /** One node takes a kind's keys in turn, which spares work; the directory has the last word. */
  private CompletionStage<Made> openOnce(Order order) {
    String name = nameOf(order.kind(), order.key());
    return keys.join(
        name,
        () ->
            finder
                .lookUp(() -> journal.directory().get(name))
                .thenCompose(
                    known ->
                        exists(known)
                            .thenCompose(
                                exists ->
                                    exists
                                        ? completedFuture(parse(known))
                                        : place(order)
                                            .thenCompose(made -> enter(name, known, made)))));
  }

  private CompletionStage<Boolean> exists(String entry) {
    if (entry.isEmpty()) {
      return completedFuture(false);
    }
    String id = parse(entry).id();
    return finder
        .visit(id, node -> mesh.ask(node, IS_OPEN, id))
        .handle((answer, failure) -> failure == null || !Failures.isOneOf(failure, "no_room"));
  }

  private CompletionStage<Made> enter(String name, String before, Made made) {
    return finder
        .lookUp(() -> journal.directory().swap(name, before, entryOf(made)))
        .thenApply(
            winner -> {
              if (!winner.isEmpty() && !winner.equals(entryOf(made))) {
                submit(made.id(), Inputs.close("duplicate"));
                return parse(winner);
              }
              return made;
            });
  }

  @Override
  public void onClosed(LiveRoom room) {
    String key = room.opening.getKey();
    if (!key.isEmpty()) {
      finder.lookUp(
          () ->
              journal.directory().swap(nameOf(room.kind.name(), key), entryOf(Made.of(room)), ""));
    }
  }

  private static String nameOf(String kind, String key) {
    return "room:" + kind + ":" + key;
  }

  private static String entryOf(Made made) {
    return made.id() + " " + made.code();
  }

  private static Made parse(String entry) {
    String[] parts = entry.split(" ", 2);
    return new Made(parts[0], parts[1]);
  }

  @Override
  public CompletionStage<String> admit(Application application) {
    return mesh.ask(
        Mesh.spread(signpost.nodesWith(application.kind()), application.player().id().hashCode()),
        ADMIT,
        application);
  }

  @Override
  public CompletionStage<Listed> list(String kind) {
    return mesh.survey(signpost.nodesWith(kind), LIST, kind)
        .thenApply(
            lists ->
                new Listed(
                    lists.values().stream()
                        .flatMap(list -> list.rooms().stream())
                        .sorted(
                            Comparator.comparingLong(listing -> Finder.gameIdOf(listing.room())))
                        .limit(RoomIndex.LISTED)
                        .toList()));
  }

  @Override
  public CompletionStage<Rooms.Kind> kind(String name) {
    return mesh.ask(signpost.headOf(name), KIND, name);
  }

  @Override
  public CompletionStage<?> submit(String room, Input input) {
    Submission sent = Submission.newBuilder().setRoom(room).setInput(input.toByteString()).build();
    return finder.visit(room, node -> mesh.ask(node, SUBMIT, sent));
  }

  /** Whichever record node has the file shows it. */
  @Override
  public CompletionStage<String> playback(Viewing viewing) {
    CompletionStage<String> offer =
        finder
            .lookUp(() -> journal.owner(Finder.gameIdOf(viewing.room())))
            .handle(
                (owner, failure) -> {
                  throw owner != null && owner.isPresent()
                      ? Playbacks.notFinished()
                      : Playbacks.noRecord();
                });
    for (int node : mesh.withRole(Conf.Role.RECORD)) {
      offer =
          offer.exceptionallyCompose(
              failure ->
                  Failures.isOneOf(failure, "no_record")
                      ? mesh.ask(node, PLAYBACK, viewing)
                      : failedFuture(failure));
    }
    return offer;
  }
}
