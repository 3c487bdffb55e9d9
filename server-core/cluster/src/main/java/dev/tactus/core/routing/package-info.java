/**
 * Takes requests, messages and calls to the node that serves them. Nothing here blocks, and all is
 * safe on any thread.
 */
@NullMarked
package dev.tactus.core.routing;

import org.jspecify.annotations.NullMarked;
