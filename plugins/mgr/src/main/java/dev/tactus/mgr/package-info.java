/**
 * Where rooms go, and what scripts may know of the cluster. The placer runs on network threads, and
 * the Lua module on the turn of the service that requires it.
 */
@NullMarked
package dev.tactus.mgr;

import org.jspecify.annotations.NullMarked;
