/**
 * Redis as the store, the journal, the owner table and the directory, and as a service for games.
 * Jedis blocks, so asynchronous calls run on this plugin's own threads, never on the node's. The
 * methods that the SPI allows to block run on their caller's thread.
 */
@NullMarked
package dev.tactus.redis;

import org.jspecify.annotations.NullMarked;
