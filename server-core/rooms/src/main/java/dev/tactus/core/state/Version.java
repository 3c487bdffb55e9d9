package dev.tactus.core.state;

import dev.tactus.core.capture.Capture;

/**
 * A view's state at one tick.
 *
 * @param number unique in the room, and never 0
 * @param serial counts the versions of this view that have been sent
 */
record Version(long number, int serial, long tick, Capture state) {}
