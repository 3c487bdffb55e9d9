/**
 * Shows finished records as rooms that can only be watched. Each playback is a service, and reads
 * its record on the blocking pool.
 */
@NullMarked
package dev.tactus.core.playback;

import org.jspecify.annotations.NullMarked;
