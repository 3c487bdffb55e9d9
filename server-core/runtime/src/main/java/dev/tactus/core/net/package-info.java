/**
 * Listeners and sockets, on Netty, which no other package sees. Each connection belongs to one
 * network thread; only sending and closing are safe on the others.
 */
@NullMarked
package dev.tactus.core.net;

import org.jspecify.annotations.NullMarked;
