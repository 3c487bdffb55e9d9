package dev.tactus.spi.wire;

import org.jspecify.annotations.Nullable;

/**
 * A client's envelope, without its data.
 *
 * @param index 0 if the client wants an answer only on failure
 */
public record Inbound(
    int type, int action, int index, @Nullable String room, @Nullable String key) {}
