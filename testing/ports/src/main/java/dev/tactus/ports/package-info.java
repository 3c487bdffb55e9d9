/** Ports for the processes that tests and benchmarks start. Safe on any thread. */
@NullMarked
package dev.tactus.ports;

import org.jspecify.annotations.NullMarked;
