/** The one place that wires a node, starts it, and stops it in reverse. Runs on the main thread. */
@NullMarked
package dev.tactus.core.boot;

import org.jspecify.annotations.NullMarked;
