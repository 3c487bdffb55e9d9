/**
 * Clients' connections, logins, sessions and request routing. A connection is read on its network
 * thread, and answered from whichever thread has the answer. Sessions begin and end on the login
 * service's turn.
 */
@NullMarked
package dev.tactus.core.session;

import org.jspecify.annotations.NullMarked;
