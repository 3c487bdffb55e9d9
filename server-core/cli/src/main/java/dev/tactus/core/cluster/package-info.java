/**
 * The links between nodes, who is on them and what they offer. What arrives is handled on a network
 * thread, and must not block; whatever asks the directory runs as a {@code PeriodicTask}.
 */
@NullMarked
package dev.tactus.core.cluster;

import org.jspecify.annotations.NullMarked;
