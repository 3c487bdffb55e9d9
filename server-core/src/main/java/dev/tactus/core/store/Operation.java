package dev.tactus.core.store;

import dev.tactus.spi.store.StoreBackend;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * One trip to the backend.
 *
 * @param description plain data that tells it from any other, for a room's digest
 * @param resultType plain data too, since a room takes the result as bytes
 */
public record Operation<R>(
    List<Object> description,
    boolean isWrite,
    Class<R> resultType,
    Function<StoreBackend, CompletionStage<R>> work) {}
