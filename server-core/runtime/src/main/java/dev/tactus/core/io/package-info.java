/** Work that blocks or waits on the outside world, kept off the workers. Safe on any thread. */
@NullMarked
package dev.tactus.core.io;

import org.jspecify.annotations.NullMarked;
