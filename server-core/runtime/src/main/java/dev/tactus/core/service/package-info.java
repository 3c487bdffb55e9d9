/**
 * Services, which are actors: handles, mailboxes, workers, calls and timers. Any thread may put a
 * message in a mailbox. Everything else about a service is used only on its own turn, on a worker
 * thread.
 */
@NullMarked
package dev.tactus.core.service;

import org.jspecify.annotations.NullMarked;
