/**
 * What operators' tools see of the node and do to it, through {@code dev.tactus.spi.admin}. It is
 * called on any thread, and does its work on the turns of the services concerned or on the blocking
 * pool.
 */
@NullMarked
package dev.tactus.core.admin;

import org.jspecify.annotations.NullMarked;
