/**
 * Clients' listeners and plugins' sockets, on Netty. Each connection belongs to one network thread.
 * Other threads may only send and close. A download moves to a background thread, as does a closing
 * connection that is still being sent much.
 */
@NullMarked
package dev.tactus.core.net;

import org.jspecify.annotations.NullMarked;
