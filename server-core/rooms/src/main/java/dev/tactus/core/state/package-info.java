/**
 * What a room's players and spectators see: views, patches and pushes. It runs on the room's turn.
 */
@NullMarked
package dev.tactus.core.state;

import org.jspecify.annotations.NullMarked;
