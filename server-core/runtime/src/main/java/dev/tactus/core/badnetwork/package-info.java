/**
 * Latency, jitter and loss between a node and its clients, for {@code tactus dev} and the test kit.
 * No conf key leads here, so that a node in production can't have them.
 */
@NullMarked
package dev.tactus.core.badnetwork;

import org.jspecify.annotations.NullMarked;
