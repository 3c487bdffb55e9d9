/**
 * Reads a match's record, and runs the match again: for verifying, playback and recovery alike. All
 * of it blocks, and each object is used by one thread at a time.
 */
@NullMarked
package dev.tactus.core.replay;

import org.jspecify.annotations.NullMarked;
