/** Blocking work, file writes and outgoing HTTP, kept off the workers. Safe on any thread. */
@NullMarked
package dev.tactus.core.io;

import org.jspecify.annotations.NullMarked;
