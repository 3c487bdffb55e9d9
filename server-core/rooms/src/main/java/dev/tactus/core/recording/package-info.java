/**
 * Turns a live match's steps into frames, and writes them to the journal. It runs on the room's
 * turn, but for {@code Recorders}.
 */
@NullMarked
package dev.tactus.core.recording;

import org.jspecify.annotations.NullMarked;
