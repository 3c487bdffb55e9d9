/**
 * Datagram packets and their protection on UDP, as the server and the Java client both need them.
 * Nothing here has a thread, a socket or a clock, and no class is thread-safe: the caller passes
 * the time, in monotonic nanoseconds. It is not public API.
 */
@NullMarked
package dev.tactus.packets;

import org.jspecify.annotations.NullMarked;
