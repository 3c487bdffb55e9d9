/** The floods, each made by one thread, and the players who are timed meanwhile, a thread each. */
@NullMarked
package dev.tactus.bench.flood;

import org.jspecify.annotations.NullMarked;
