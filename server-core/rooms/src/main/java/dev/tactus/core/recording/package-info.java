/**
 * Turns a live match's steps into frames, and writes them to the journal. It runs on the room's
 * turn, except for {@code Recorders}, which is safe on any thread.
 */
@NullMarked
package dev.tactus.core.recording;

import org.jspecify.annotations.NullMarked;
