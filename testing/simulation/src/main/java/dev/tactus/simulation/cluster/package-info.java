/** Real nodes, started and stopped in a simulated world. All of it runs on one thread. */
@NullMarked
package dev.tactus.simulation.cluster;

import org.jspecify.annotations.NullMarked;
