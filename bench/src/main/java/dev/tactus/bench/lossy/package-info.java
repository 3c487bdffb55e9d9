/**
 * A network that delays and loses IP packets, on a thread of its own, and the players who play
 * through it on the caller's thread.
 */
@NullMarked
package dev.tactus.bench.lossy;

import org.jspecify.annotations.NullMarked;
