/**
 * The channels that carry a session's datagrams, beside its connection. They know packets and
 * paths, and not what a message means. Each runs on its listener's network thread.
 */
@NullMarked
package dev.tactus.core.datagram;

import org.jspecify.annotations.NullMarked;
