/** Simulated players, who check all that they are shown. All of it runs on one thread. */
@NullMarked
package dev.tactus.simulation.client;

import org.jspecify.annotations.NullMarked;
