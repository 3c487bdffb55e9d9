/** Clients that speak JSON in {@code pack} frames to loopback, on the caller's thread alone. */
@NullMarked
package dev.tactus.bench.load;

import org.jspecify.annotations.NullMarked;
