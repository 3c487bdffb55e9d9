/**
 * Clients' listeners and plugins' sockets, on Netty. Each connection belongs to one network thread.
 * Other threads may only send and close.
 */
@NullMarked
package dev.tactus.core.net;

import org.jspecify.annotations.NullMarked;
