/** What Tactus is measured beside. Each peer is a process of its own, with its own threads. */
@NullMarked
package dev.tactus.bench.peer;

import org.jspecify.annotations.NullMarked;
