/**
 * Rooms: matches as deterministic machines. A room runs one callback at a time, and reaches the
 * outside world only through its {@link dev.tactus.api.room.RoomContext}. The JDK's clocks and
 * sources of chance give it the match's own time and randomness.
 */
@NullMarked
package dev.tactus.api.room;

import org.jspecify.annotations.NullMarked;
