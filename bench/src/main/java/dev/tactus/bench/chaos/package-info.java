/**
 * Faults under traffic, and the audit that follows. Each bot has a thread; the caller's does the
 * rest.
 */
@NullMarked
package dev.tactus.bench.chaos;

import org.jspecify.annotations.NullMarked;
