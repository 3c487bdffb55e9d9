/**
 * The one primitive: handles, mailboxes, workers, calls and the monitor. Any thread may put a
 * message in a mailbox; all else about a service is touched only on its own turn.
 */
@NullMarked
package dev.tactus.core.service;

import org.jspecify.annotations.NullMarked;
