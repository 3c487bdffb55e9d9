/**
 * The datagram listener for browsers: WebTransport, on Netty's HTTP/3 and QUIC. Each socket has its
 * own connections, which run on its network thread.
 */
@NullMarked
package dev.tactus.core.net.webtransport;

import org.jspecify.annotations.NullMarked;
