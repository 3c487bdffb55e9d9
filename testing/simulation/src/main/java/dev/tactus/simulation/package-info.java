/** Runs a cluster through the faults that a seed chooses. Each run has one thread. */
@NullMarked
package dev.tactus.simulation;

import org.jspecify.annotations.NullMarked;
