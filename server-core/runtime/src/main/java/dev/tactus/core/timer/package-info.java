/** Time: the injected clock, the thread that rings alarms, and each owner's queue of timers. */
@NullMarked
package dev.tactus.core.timer;

import org.jspecify.annotations.NullMarked;
