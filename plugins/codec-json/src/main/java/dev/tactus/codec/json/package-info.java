/** The JSON envelope. Runs on network threads and workers, and keeps no state. */
@NullMarked
package dev.tactus.codec.json;

import org.jspecify.annotations.NullMarked;
