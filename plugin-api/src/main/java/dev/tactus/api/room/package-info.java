/**
 * Rooms: matches as deterministic machines. A room runs one callback at a time, and takes time,
 * chance and the outside world only from its {@link dev.tactus.api.room.RoomContext}.
 */
@NullMarked
package dev.tactus.api.room;

import org.jspecify.annotations.NullMarked;
