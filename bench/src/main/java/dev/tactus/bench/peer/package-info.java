/** The servers that Tactus is compared with. Each is a separate process, with its own threads. */
@NullMarked
package dev.tactus.bench.peer;

import org.jspecify.annotations.NullMarked;
