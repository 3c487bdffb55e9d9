/**
 * The injected clock, timer queues and retries. Alarms run on one timer thread, and each queue of
 * timers is used only by its owner.
 */
@NullMarked
package dev.tactus.core.timer;

import org.jspecify.annotations.NullMarked;
