/**
 * Live rooms: each feeds its match the inputs, and lets the outputs out once they are recorded. A
 * room is a service, and its classes run on its turn unless they say otherwise.
 */
@NullMarked
package dev.tactus.core.room;

import org.jspecify.annotations.NullMarked;
