/**
 * Turns records into bots' traffic. One thread keeps the schedule and never waits for a reply;
 * replies are counted on the clients' threads.
 */
@NullMarked
package dev.tactus.core.load;

import org.jspecify.annotations.NullMarked;
