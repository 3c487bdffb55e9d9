/**
 * TCP for protocols of a plugin's own, on the node's network threads. Callbacks run on the turn of
 * the service that owns the socket.
 */
@NullMarked
package dev.tactus.spi.net;

import org.jspecify.annotations.NullMarked;
