/**
 * Clients: their connections, their requests and the tables that route them. A connection is read
 * on its network thread, and answered from whichever thread has the answer.
 */
@NullMarked
package dev.tactus.core.session;

import org.jspecify.annotations.NullMarked;
