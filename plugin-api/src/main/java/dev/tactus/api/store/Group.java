package dev.tactus.api.store;

import dev.tactus.api.Provided;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;

/**
 * Keys that can be written together. A value is up to 1 MiB of JSON, with no class names: a missing
 * field reads as zero, empty or null.
 *
 * <p>Writes made for a request or call that has a {@linkplain dev.tactus.api.service.Call#key key},
 * or by a room, happen once however often it is repeated.
 */
@Provided
public interface Group {
  /** The value, if there is one. */
  <T> CompletionStage<Optional<T>> get(String key, Class<T> type);

  /** The value with its revision, for {@link #compareAndSet}. */
  <T> CompletionStage<Optional<Stored<T>>> getStored(String key, Class<T> type);

  /**
   * Sets a value that doesn't expire.
   *
   * @throws IllegalArgumentException if it wouldn't be read back as it is
   */
  CompletionStage<Void> put(String key, Object value);

  /**
   * Replaces a value by a function of it, and gives the new one. No value reads as zero or empty.
   * Its expiry, and the fields that {@code type} lacks, are kept.
   *
   * @param change may run more than once; to change nothing, it throws
   */
  <T> CompletionStage<T> update(String key, Class<T> type, UnaryOperator<T> change);

  /** Removes a value, if there is one. */
  CompletionStage<Void> delete(String key);

  /** Sets a value if its revision is still this one, or 0 for no value. Gives whether it did. */
  default CompletionStage<Boolean> compareAndSet(String key, long revision, Object value) {
    return write(List.of(Write.put(key, value).ifRevision(revision)));
  }

  /** Adds to a whole number, which starts at 0, and gives the sum. */
  CompletionStage<Long> increment(String key, long amount);

  /** Makes all of these writes, up to 1,000, or none if a condition fails. Gives whether it did. */
  CompletionStage<Boolean> write(List<Write> writes);

  /** The keys, in order, after {@code after}; "" is the start. */
  CompletionStage<List<String>> keys(String after, int limit);

  /**
   * This group, for one write under an idempotency key of your own. For 30 days, repeating the
   * write changes nothing and gives its first result. If a write's condition fails, its key can be
   * used again.
   */
  Group once(String idempotencyKey);
}
