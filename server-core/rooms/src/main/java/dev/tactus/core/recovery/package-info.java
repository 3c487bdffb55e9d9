/**
 * Brings a match back from its record, after a restart, a failover or a move. Replays run on
 * threads of their own.
 */
@NullMarked
package dev.tactus.core.recovery;

import org.jspecify.annotations.NullMarked;
