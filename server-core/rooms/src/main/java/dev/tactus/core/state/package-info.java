/** The views, patches and pushes that a room's viewers get. It runs on the room's turn. */
@NullMarked
package dev.tactus.core.state;

import org.jspecify.annotations.NullMarked;
