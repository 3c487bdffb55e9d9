/**
 * A client for bots and tests; start at {@link dev.tactus.client.Client}. Its public methods are
 * safe on any thread. All else runs on a client's own loop, one task at a time, on a few threads
 * that all clients share.
 */
@NullMarked
package dev.tactus.client;

import org.jspecify.annotations.NullMarked;
