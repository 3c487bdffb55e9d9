/**
 * Runs what this node owns, and passes it on: rooms, boot services and keyed services. Unless a
 * class says otherwise, nothing here blocks, and all is safe on any thread.
 */
@NullMarked
package dev.tactus.core.failover;

import org.jspecify.annotations.NullMarked;
