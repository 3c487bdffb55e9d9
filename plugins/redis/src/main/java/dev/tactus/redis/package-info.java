/**
 * Redis as the store, the directory and the journal, and as a service for games. Jedis blocks, so
 * it runs on threads of this plugin's own, never on a worker.
 */
@NullMarked
package dev.tactus.redis;

import org.jspecify.annotations.NullMarked;
