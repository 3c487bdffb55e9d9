/**
 * A room as a deterministic machine: inputs in, outputs out. It has no clock, socket or thread, so
 * live play and replay run the same code. One thread at a time steps a match.
 */
@NullMarked
package dev.tactus.core.match;

import org.jspecify.annotations.NullMarked;
