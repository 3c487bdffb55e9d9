/** The node's Micrometer meters, as plugins and the log see them. Safe on any thread. */
@NullMarked
package dev.tactus.core.metrics;

import org.jspecify.annotations.NullMarked;
