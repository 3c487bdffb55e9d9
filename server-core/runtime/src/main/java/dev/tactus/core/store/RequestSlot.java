package dev.tactus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tactus.api.store.Stored;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.Stages;
import dev.tactus.core.value.Sha256;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Where one keyed message's record is kept: as an ordinary value that expires, so that any backend
 * can hold it. It is in its player's group, if it has a player, and so is erased with them.
 */
record RequestSlot(GroupId group, String name) {
  /** No plugin's id has a colon, so no game can list this namespace. */
  static final String NAMESPACE = "tactus:requests";

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  /**
   * A join and its admission have one key, and so have a room's reports to several services. Each
   * of those gets its own slot.
   */
  static RequestSlot of(MessageKey key, boolean isFromClient) {
    String sender = isFromClient ? "client" : key.player().isEmpty() ? key.digest() : "service";
    String name = Sha256.hex((sender + "\n" + key.value()).getBytes(UTF_8));
    return new RequestSlot(
        key.player().isEmpty()
            ? new GroupId(NAMESPACE, GroupId.Scope.NAMED, name)
            : new GroupId(NAMESPACE, GroupId.Scope.PLAYER, key.player()),
        name);
  }

  CompletionStage<Optional<Stored<RequestRecord>>> read(Stores stores) {
    return Stages.attempt(() -> stores.run(Operation.read(group, name)))
        .thenApply(found -> Optional.ofNullable(found.entry()).map(RequestSlot::decode));
  }

  /** Replaces or deletes the record, if it still has that revision. */
  CompletionStage<Commit> write(Stores stores, @Nullable RequestRecord record, long revision) {
    long lifetime = StoreBackend.KEY_LIFETIME.toMillis();
    Change change =
        record == null
            ? new Change(Change.Kind.DELETE, name, "", revision, 0)
            : new Change(Change.Kind.PUT, name, encode(record), revision, lifetime);
    return stores.run(Operation.write(group, List.of(change), null));
  }

  private static String encode(RequestRecord record) {
    try {
      return new String(JSON.writeValueAsBytes(record), UTF_8);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static Stored<RequestRecord> decode(Entry entry) {
    try {
      return new Stored<>(JSON.readValue(entry.json(), RequestRecord.class), entry.revision());
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }
}
