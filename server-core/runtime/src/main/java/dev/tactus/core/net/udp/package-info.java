/**
 * Datagram channels over plain UDP, protected by SRTP. A channel belongs to the network thread
 * whose socket read the response to its first challenge.
 */
@NullMarked
package dev.tactus.core.net.udp;

import org.jspecify.annotations.NullMarked;
