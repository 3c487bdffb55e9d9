/**
 * The protobuf envelope of {@code tactus/envelope.proto}. Runs on network threads and workers, and
 * keeps no state.
 */
@NullMarked
package dev.tactus.codec.protobuf;

import org.jspecify.annotations.NullMarked;
